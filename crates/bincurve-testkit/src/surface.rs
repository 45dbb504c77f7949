//! Lists of a crate's public items, which stop compiling when a change would break its users.

/// Each function or constant has the type after it.
#[macro_export]
macro_rules! items {
    ($($($name:ident)::+: $type:ty;)*) => {$(
        #[allow(clippy::type_complexity, reason = "each type is spelt as users see it")]
        const _: $type = $($name)::+;
    )*};
}

/// Each type has the traits after it. All can be cloned and shown, and may cross threads.
#[macro_export]
macro_rules! traits {
    ($($type:ty: $($bound:path),*;)*) => {$(
        const _: () = {
            const fn has<T: Clone + std::fmt::Debug + Send + Sync + Unpin $(+ $bound)*>() {}
            has::<$type>()
        };
    )*};
}

/// Each struct has these public fields.
#[macro_export]
macro_rules! fields {
    ($($type:ty { $($field:ident: $kind:ty),* $(,)? })*) => {
        $($(const _: fn($type) -> $kind = |value| value.$field;)*)*
    };
}

/// Each enum has these variants, with these fields.
#[macro_export]
macro_rules! variants {
    ($($type:ty { $($variant:ident $({ $($field:tt: $kind:ty),* })?),* $(,)? })*) => {$(
        const _: fn(&$type) = |value| {
            type Enum = $type;
            $(
                let _ = matches!(value, Enum::$variant { .. });
                $($(if let Enum::$variant { $field: field, .. } = value {
                    let _: &$kind = field;
                })*)?
            )*
        };
    )*};
}
