//! Macros for the rules' enums: giving them names, and storing them as plain bytes.

/// The text was not the name of any choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected one of: {}", .0.join(", "))]
pub struct UnknownName(#[doc(hidden)] pub &'static [&'static str]);

/// Declares an enum that people choose from by name.
#[doc(hidden)]
#[macro_export]
macro_rules! named_enum {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident = $text:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($(#[$doc])* #[serde(rename = $text)] $variant,)+
        }

        impl $name {
            /// Every choice, in order.
            pub const ALL: [Self; [$($text),+].len()] = [$(Self::$variant),+];

            /// The name, in lower case.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)+
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.pad(self.name())
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::sim::UnknownName;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                Self::ALL
                    .into_iter()
                    .find(|choice| choice.name().eq_ignore_ascii_case(text))
                    .ok_or($crate::sim::UnknownName(&[$($text),+]))
            }
        }
    };
}
pub use named_enum;

/// Declares an enum and the byte that stands for it in the state.
///
/// The state is `Pod`, so that it can be hashed as bytes, and an enum is not. Zeroed memory reads as
/// the first variant.
macro_rules! stored_enum {
    ($(#[$meta:meta])* $vis:vis $name:ident in $byte:ident { $($(#[$doc:meta])* $variant:ident,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
        #[serde(rename_all = "snake_case")]
        $vis enum $name {
            $($(#[$doc])* $variant,)+
        }

        #[derive(Clone, Copy, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(transparent)]
        pub(in crate::sim) struct $byte(u8);

        impl $byte {
            #[inline]
            pub(in crate::sim) fn get(self) -> $name {
                match self.0 {
                    $(byte if byte == $name::$variant as u8 => $name::$variant,)+
                    _ => [$($name::$variant),+][0],
                }
            }
        }

        impl From<$name> for $byte {
            fn from(value: $name) -> Self {
                Self(value as u8)
            }
        }

        /// Writes the variant's name. An invalid byte is written as its number, so that it shows in
        /// a diff.
        impl serde::Serialize for $byte {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                match self.get() {
                    value if Self::from(value) == *self => value.serialize(serializer),
                    _ => self.0.serialize(serializer),
                }
            }
        }

        impl std::fmt::Debug for $byte {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Debug::fmt(&self.get(), formatter)
            }
        }
    };
}
pub(super) use stored_enum;
