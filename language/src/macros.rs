//! The macros that the other crates write their sentences and patterns with.

/// Declares what Ember says, as one function a sentence. The compiler checks that no language and no value is left out.
///
/// ```text
/// sentences! {
///     pub(crate) removed(name) {
///         en: "I removed {name}.", de: "Ich habe {name} entfernt.", fr: "J'ai supprimé {name}.",
///         es: "He eliminado {name}.", it: "Ho rimosso {name}.", pt: "Removi {name}.",
///     }
/// }
/// removed(Language::German, "„Chor“")
/// ```
#[macro_export]
macro_rules! sentences {
    ($($(#[$doc:meta])* $visibility:vis $name:ident($($value:ident),*) {
        en: $en:literal, de: $de:literal, fr: $fr:literal, es: $es:literal, it: $it:literal, pt: $pt:literal $(,)?
    })*) => {$(
        $(#[$doc])*
        $visibility fn $name(language: $crate::Language $(, $value: impl ::std::fmt::Display)*) -> String {
            match language {
                $crate::Language::English => format!($en $(, $value = $value)*),
                $crate::Language::German => format!($de $(, $value = $value)*),
                $crate::Language::French => format!($fr $(, $value = $value)*),
                $crate::Language::Spanish => format!($es $(, $value = $value)*),
                $crate::Language::Italian => format!($it $(, $value = $value)*),
                $crate::Language::Portuguese => format!($pt $(, $value = $value)*),
            }
        }
    )*};
}

/// A regular expression, compiled once. Its `\b` is the ASCII one, which compiles many times faster.
#[macro_export]
macro_rules! pattern {
    ($($part:expr),+ $(,)?) => {{
        static PATTERN: ::std::sync::LazyLock<$crate::regex::Regex> = ::std::sync::LazyLock::new(|| {
            $crate::regex::Regex::new(&concat!($($part),+).replace(r"\b", r"(?-u:\b)")).expect("the pattern is valid")
        });
        &*PATTERN
    }};
}
