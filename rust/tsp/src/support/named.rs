//! Enums whose variants users name in words.

/// Declares such an enum. `$argument` is the option's name, for the message that refuses a word.
macro_rules! named {
    ($(#[$doc:meta])* $name:ident as $argument:literal {
        $($(#[$note:meta])* $variant:ident = $word:literal,)+
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "String", into = "String")]
        pub enum $name {
            $($(#[$note])* $variant,)+
        }

        impl $name {
            pub const NAMES: &[&str] = &[$($word),+];
        }

        impl std::str::FromStr for $name {
            type Err = $crate::Error;

            fn from_str(word: &str) -> $crate::Result<Self> {
                match word.to_ascii_lowercase().as_str() {
                    $($word => Ok(Self::$variant),)+
                    _ => Err($crate::Error::Invalid(format!(
                        "{} must be one of {}; got {word:?}", $argument, Self::NAMES.join(", ")
                    ))),
                }
            }
        }

        impl From<$name> for String {
            fn from(value: $name) -> Self {
                $name::NAMES[value as usize].into()
            }
        }

        impl TryFrom<String> for $name {
            type Error = $crate::Error;

            fn try_from(word: String) -> $crate::Result<Self> {
                word.parse()
            }
        }
    };
}
pub(crate) use named;
