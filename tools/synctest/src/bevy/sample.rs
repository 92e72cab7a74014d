//! A sample of the watched parts of a world, whose fields are named by reflection.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy::reflect::ReflectRef;
use bevy_ggrs::{RollbackId, RollbackOrdered};

use crate::{Fields, Sample};

/// An entity's place in the order that rollback entities were spawned, which a rollback keeps. A
/// resource has none.
type Owner = Option<u64>;
type Found<'w> = Vec<(Owner, Option<&'w Name>, &'w dyn PartialReflect)>;

/// One type to watch.
#[derive(Clone, Copy)]
pub struct Watched {
    name: &'static str,
    find: fn(&World) -> Found,
    copy: fn(&dyn PartialReflect) -> Box<dyn PartialReflect>,
}

/// Every value of one watched type.
pub struct Column {
    name: &'static str,
    values: Vec<(Owner, Option<Name>, Box<dyn PartialReflect>)>,
}

impl Watched {
    fn new<T: Reflect + TypePath + Clone>(find: fn(&World) -> Found) -> Self {
        Self {
            name: T::short_type_path(),
            find,
            copy: |value| {
                Box::new(
                    value
                        .try_downcast_ref::<T>()
                        .expect("it was found as this")
                        .clone(),
                )
            },
        }
    }

    pub fn component<T: Component + Reflect + TypePath + Clone>() -> Self {
        Self::new::<T>(|world| {
            let order = world.resource::<RollbackOrdered>();
            let Some(mut query) = world.try_query::<(Entity, &RollbackId, &T)>() else {
                return Vec::new();
            };
            let entities = query.iter(world);
            let mut found = Vec::from_iter(entities.map(|(entity, &id, value)| {
                (
                    Some(order.order(id)),
                    world.get(entity),
                    value.as_partial_reflect(),
                )
            }));
            found.sort_unstable_by_key(|it| it.0);
            found
        })
    }

    pub fn resource<T: Resource + Reflect + TypePath + Clone>() -> Self {
        Self::new::<T>(|world| {
            Vec::from_iter(
                world
                    .get_resource::<T>()
                    .map(|it| (None, None, it.as_partial_reflect())),
            )
        })
    }
}

pub struct WorldSample<'a> {
    pub world: &'a World,
    pub watched: &'a [Watched],
}

impl Sample for WorldSample<'_> {
    type Kept = Vec<Column>;

    fn keep(&self) -> Vec<Column> {
        let column = |it: &Watched| {
            let found = (it.find)(self.world).into_iter();
            let values = found.map(|(owner, name, value)| (owner, name.cloned(), (it.copy)(value)));
            Column {
                name: it.name,
                values: values.collect(),
            }
        };
        self.watched.iter().map(column).collect()
    }

    fn is(&self, kept: &Vec<Column>) -> bool {
        self.watched.iter().zip(kept).all(|(watched, column)| {
            let found = (watched.find)(self.world);
            found.len() == column.values.len()
                && (found.iter().zip(&column.values)).all(|(now, then)| {
                    now.0 == then.0 && now.2.reflect_partial_eq(&*then.2) == Some(true)
                })
        })
    }

    fn fields(kept: &Vec<Column>) -> Fields {
        let (mut resources, mut entities) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for column in kept {
            for (owner, name, value) in &column.values {
                let part = (column.name.into(), fields_of(&**value));
                match owner {
                    Some(number) => entities.entry((number, name)).or_default().push(part),
                    None => resources.push(part),
                }
            }
        }
        let entities = entities.into_iter().map(|((number, name), parts)| {
            let name = name
                .as_ref()
                .map_or(String::new(), |name| format!(" ({name})"));
            (format!("entity {number}{name}"), Fields::Named(parts))
        });
        Fields::Named(entities.chain(resources).collect())
    }
}

fn fields_of(value: &dyn PartialReflect) -> Fields {
    fn listed<'a>(parts: impl Iterator<Item = &'a dyn PartialReflect>) -> Fields {
        Fields::Listed(parts.map(fields_of).collect())
    }
    fn named<'a>(parts: impl Iterator<Item = (String, &'a dyn PartialReflect)>) -> Fields {
        Fields::Named(parts.map(|(name, it)| (name, fields_of(it))).collect())
    }
    let numbered = |(number, it)| (usize::to_string(&number), it);
    match value.reflect_ref() {
        ReflectRef::Struct(it) => named(
            (0..it.field_len()).filter_map(|at| Some((it.name_at(at)?.into(), it.field_at(at)?))),
        ),
        ReflectRef::TupleStruct(it) => named(it.iter_fields().enumerate().map(numbered)),
        ReflectRef::Tuple(it) => named(it.iter_fields().enumerate().map(numbered)),
        ReflectRef::List(it) => listed(it.iter()),
        ReflectRef::Array(it) => listed(it.iter()),
        ReflectRef::Map(it) => named(it.iter().map(|(key, it)| (fields_of(key).to_string(), it))),
        ReflectRef::Set(it) => named(it.iter().map(|it| (fields_of(it).to_string(), it))),
        ReflectRef::Enum(it) if it.field_len() == 0 => Fields::Single(it.variant_name().into()),
        ReflectRef::Enum(it) => {
            let parts = it.iter_fields().enumerate();
            let parts = parts
                .map(|(at, part)| (part.name().map_or(at.to_string(), Into::into), part.value()));
            Fields::Named(vec![(it.variant_name().into(), named(parts))])
        }
        _ => Fields::Single(format!("{value:?}")),
    }
}
