//! The words of the brief. They are plain text.

use ember_protocol::{Language, Nudge};

/// The title of a notification.
pub(crate) fn title_of(nudge: Nudge, language: Language) -> String {
    match nudge {
        Nudge::Clash => two_at_once(language),
        Nudge::Dated => coming_up(language),
        Nudge::EarlyStart => early_start(language),
    }
}

ember_language::sentences! {
    pub(super) labelled(label, text) {
        en: "{label}: {text}", de: "{label}: {text}", fr: "{label} : {text}",
        es: "{label}: {text}", it: "{label}: {text}", pt: "{label}: {text}",
    }
    pub(super) today() {
        en: "today", de: "heute", fr: "aujourd'hui", es: "hoy", it: "oggi", pt: "hoje",
    }
    pub(super) tomorrow() {
        en: "tomorrow", de: "morgen", fr: "demain", es: "mañana", it: "domani", pt: "amanhã",
    }
    pub(super) all_day() {
        en: "all day", de: "ganztägig", fr: "toute la journée", es: "todo el día", it: "tutto il giorno", pt: "o dia todo",
    }
    pub(crate) no_events() {
        en: "You have no events.", de: "Du hast keine Termine.", fr: "Tu n'as aucun événement.",
        es: "No tienes eventos.", it: "Non hai eventi.", pt: "Não tens eventos.",
    }
    pub(super) clash(first, second) {
        en: "“{first}” overlaps with “{second}”", de: "„{first}“ überschneidet sich mit „{second}“",
        fr: "« {first} » chevauche « {second} »", es: "«{first}» se solapa con «{second}»",
        it: "«{first}» si sovrappone a «{second}»", pt: "“{first}” sobrepõe-se a “{second}”",
    }
    pub(super) overdue() {
        en: "Overdue", de: "Überfällig", fr: "En retard", es: "Vencido", it: "Scaduto", pt: "Em atraso",
    }
    pub(super) reminder(when) {
        en: "{when}, a reminder", de: "{when}, eine Erinnerung", fr: "{when}, un rappel",
        es: "{when}, un recordatorio", it: "{when}, un promemoria", pt: "{when}, um lembrete",
    }
    pub(super) you_said(fact) {
        en: "you told me “{fact}”", de: "du hast gesagt „{fact}“", fr: "tu m'as dit « {fact} »",
        es: "me dijiste «{fact}»", it: "mi hai detto «{fact}»", pt: "disseste-me “{fact}”",
    }
    pub(super) undecided() {
        en: "Still to decide", de: "Noch zu entscheiden", fr: "Encore à décider",
        es: "Aún por decidir", it: "Ancora da decidere", pt: "Ainda por decidir",
    }
    pub(super) unplanned() {
        en: "No date yet", de: "Noch ohne Termin", fr: "Pas encore de date",
        es: "Aún sin fecha", it: "Ancora senza data", pt: "Ainda sem data",
    }
    pub(super) list(name) {
        en: "On your {name} list", de: "Auf der Liste „{name}“", fr: "Sur la liste « {name} »",
        es: "En la lista «{name}»", it: "Nella lista «{name}»", pt: "Na lista “{name}”",
    }
    pub(super) ask_weather() {
        en: "What's the weather today?", de: "Wie ist das Wetter heute?", fr: "Quel temps fait-il aujourd'hui ?",
        es: "¿Qué tiempo hace hoy?", it: "Che tempo fa oggi?", pt: "Como está o tempo hoje?",
    }
    pub(super) ask_mail() {
        en: "Do I have any unread emails?", de: "Habe ich ungelesene Mails?", fr: "Ai-je des mails non lus ?",
        es: "¿Tengo correos sin leer?", it: "Ho mail non lette?", pt: "Tenho e-mails por ler?",
    }
    two_at_once() {
        en: "Two events overlap", de: "Zwei Termine überschneiden sich", fr: "Deux événements se chevauchent",
        es: "Dos eventos se solapan", it: "Due eventi si sovrappongono", pt: "Dois eventos sobrepõem-se",
    }
    coming_up() {
        en: "Coming up", de: "Steht an", fr: "À venir", es: "Se acerca", it: "In arrivo", pt: "Está a chegar",
    }
    early_start() {
        en: "An early start", de: "Es geht früh los", fr: "Un départ matinal",
        es: "Toca madrugar", it: "Si comincia presto", pt: "Começa cedo",
    }
}
