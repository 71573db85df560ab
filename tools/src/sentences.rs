//! What the tools for reminders, events, lists and notes say alike.

ember_language::sentences! {
    pub(crate) removed(what) {
        en: "I removed {what}.", de: "Ich habe {what} entfernt.", fr: "J'ai supprimé {what}.",
        es: "He eliminado {what}.", it: "Ho rimosso {what}.", pt: "Removi {what}.",
    }
    pub(crate) put_back(what) {
        en: "I put back {what}.", de: "Ich habe {what} wiederhergestellt.", fr: "J'ai rétabli {what}.",
        es: "He restaurado {what}.", it: "Ho ripristinato {what}.", pt: "Repus {what}.",
    }
    /// Follows a name.
    pub(crate) repeats(rule) {
        en: "repeats {rule}", de: "wiederholt sich {rule}", fr: "se répète {rule}",
        es: "se repite {rule}", it: "si ripete {rule}", pt: "repete-se {rule}",
    }
    /// Follows a name.
    pub(crate) no_longer_repeats() {
        en: "no longer repeats", de: "wiederholt sich nicht mehr", fr: "ne se répète plus",
        es: "ya no se repite", it: "non si ripete più", pt: "já não se repete",
    }
    pub(crate) next_one(when) {
        en: "The next one is {when}.", de: "Das nächste Mal ist {when}.", fr: "La prochaine fois, c'est {when}.",
        es: "La próxima vez es {when}.", it: "La prossima volta è {when}.", pt: "A próxima vez é {when}.",
    }
    pub(crate) labelled(label, text) {
        en: "{label}: {text}", de: "{label}: {text}", fr: "{label} : {text}",
        es: "{label}: {text}", it: "{label}: {text}", pt: "{label}: {text}",
    }

    pub(crate) offer_removal(what) {
        en: "Remove {what}?", de: "Soll ich {what} entfernen?", fr: "Supprimer {what} ?",
        es: "¿Elimino {what}?", it: "Rimuovo {what}?", pt: "Removo {what}?",
    }
    pub(crate) offer_move(name, date) {
        en: "Move {name} to {date}?", de: "Soll ich {name} auf {date} verschieben?", fr: "Déplacer {name} au {date} ?",
        es: "¿Muevo {name} al {date}?", it: "Sposto {name} a {date}?", pt: "Mudo {name} para {date}?",
    }
    pub(crate) offer_rewording(old, new) {
        en: "Change {old} to {new}?", de: "Soll ich {old} in {new} ändern?", fr: "Remplacer {old} par {new} ?",
        es: "¿Cambio {old} por {new}?", it: "Cambio {old} in {new}?", pt: "Altero {old} para {new}?",
    }
    pub(crate) offer_repeating(name, rule) {
        en: "Repeat {name} {rule}?", de: "Soll sich {name} {rule} wiederholen?", fr: "Répéter {name} {rule} ?",
        es: "¿Repito {name} {rule}?", it: "Ripeto {name} {rule}?", pt: "Repito {name} {rule}?",
    }
    pub(crate) offer_no_repeating(name) {
        en: "Stop repeating {name}?", de: "Soll sich {name} nicht mehr wiederholen?", fr: "Ne plus répéter {name} ?",
        es: "¿Dejo de repetir {name}?", it: "Smetto di ripetere {name}?", pt: "Deixo de repetir {name}?",
    }
}
