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

/// A regular expression that is [compiled](crate::compile_pattern) on first use. Several literals are joined.
#[macro_export]
macro_rules! pattern {
    ($source:expr $(,)?) => {{
        static PATTERN: ::std::sync::LazyLock<$crate::regex::Regex> =
            ::std::sync::LazyLock::new(|| $crate::compile_pattern(&$source));
        &*PATTERN
    }};
    ($($part:expr),+ $(,)?) => {
        $crate::pattern!(concat!($($part),+))
    };
}

/// Compiles a pattern of Ember's own, whose `\b`, `\d` and `\w` are ASCII. Their Unicode forms take milliseconds each
/// to compile, which a short-lived command would pay on every start. `\pL` is any letter.
pub fn compile_pattern(source: &str) -> regex::Regex {
    let ascii = source.replace(r"\b", r"(?-u:\b)").replace(r"\d", "[0-9]").replace(r"\w", "[0-9A-Za-z_]");
    regex::Regex::new(&ascii).expect("the pattern is valid")
}
