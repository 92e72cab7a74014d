//! Building [`Fields`] from anything that is `Serialize`. JSON would not do, because it has no NaN
//! and only some kinds of key.

use serde::Serialize;
use serde::de::value::Error;
use serde::ser::{self, Serializer};

use super::Fields;

type Built = Result<Fields, Error>;

pub struct ToFields;

/// A list, a map or a struct that is being built, and the variant that it belongs to if any.
pub struct Parts {
    variant: Option<&'static str>,
    tree: Fields,
}

fn single(value: impl ToString) -> Built {
    Ok(Fields::Single(value.to_string()))
}

fn listed(variant: Option<&'static str>) -> Result<Parts, Error> {
    let tree = Fields::Listed(Vec::new());
    Ok(Parts { variant, tree })
}

fn named(variant: Option<&'static str>) -> Result<Parts, Error> {
    let tree = Fields::Named(Vec::new());
    Ok(Parts { variant, tree })
}

impl Parts {
    fn push(&mut self, name: &str, part: Fields) -> Result<(), Error> {
        match &mut self.tree {
            Fields::Named(parts) => parts.push((name.into(), part)),
            Fields::Listed(parts) => parts.push(part),
            Fields::Single(_) => {}
        }
        Ok(())
    }

    fn finish(self) -> Built {
        Ok(match self.variant {
            Some(variant) => Fields::Named(vec![(variant.into(), self.tree)]),
            None => self.tree,
        })
    }
}

macro_rules! singles {
    ($($method:ident($type:ty))+) => {$(
        fn $method(self, value: $type) -> Built {
            single(value)
        }
    )+};
}

impl Serializer for ToFields {
    type Ok = Fields;
    type Error = Error;
    type SerializeSeq = Parts;
    type SerializeTuple = Parts;
    type SerializeTupleStruct = Parts;
    type SerializeTupleVariant = Parts;
    type SerializeMap = Parts;
    type SerializeStruct = Parts;
    type SerializeStructVariant = Parts;

    singles! {
        serialize_bool(bool) serialize_char(char) serialize_str(&str) serialize_unit_struct(&'static str)
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64) serialize_i128(i128)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64) serialize_u128(u128)
        serialize_f32(f32) serialize_f64(f64)
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Built {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Built {
        single("none")
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Built {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Built {
        single("()")
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> Built {
        single(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Built {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        variant: &str,
        value: &T,
    ) -> Built {
        Ok(Fields::Named(vec![(variant.into(), Fields::of(value))]))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Parts, Error> {
        listed(None)
    }

    fn serialize_tuple(self, _: usize) -> Result<Parts, Error> {
        listed(None)
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Parts, Error> {
        listed(None)
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Parts, Error> {
        listed(Some(variant))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Parts, Error> {
        named(None)
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Parts, Error> {
        named(None)
    }

    fn serialize_struct_variant(
        self,
        _: &str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Parts, Error> {
        named(Some(variant))
    }
}

macro_rules! parts {
    ($($kind:ident::$method:ident($($name:ident)?))+) => {$(
        impl ser::$kind for Parts {
            type Ok = Fields;
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? value: &T) -> Result<(), Error> {
                self.push([$($name,)? ""][0], Fields::of(value))
            }

            fn end(self) -> Built {
                self.finish()
            }
        }
    )+};
}

parts! {
    SerializeSeq::serialize_element()
    SerializeTuple::serialize_element()
    SerializeTupleStruct::serialize_field()
    SerializeTupleVariant::serialize_field()
    SerializeStruct::serialize_field(name)
    SerializeStructVariant::serialize_field(name)
}

impl ser::SerializeMap for Parts {
    type Ok = Fields;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        self.push(&Fields::of(key).to_string(), Fields::Listed(Vec::new()))
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        if let Fields::Named(entries) = &mut self.tree
            && let Some((_, slot)) = entries.last_mut()
        {
            *slot = Fields::of(value);
        }
        Ok(())
    }

    fn end(self) -> Built {
        self.finish()
    }
}
