//! What Ember says when asked about the calendar.

ember_language::sentences! {
    pub(super) between(start, end) {
        en: "between {start} and {end}", de: "zwischen {start} und {end}", fr: "entre {start} et {end}",
        es: "entre las {start} y las {end}", it: "tra le {start} e le {end}", pt: "entre as {start} e as {end}",
    }
    pub(super) nothing(period) {
        en: "You have nothing on your calendar {period}.", de: "Du hast {period} nichts im Kalender.",
        fr: "Tu n'as rien dans ton agenda {period}.", es: "No tienes nada en el calendario {period}.",
        it: "Non hai niente in calendario {period}.", pt: "Não tens nada no calendário {period}.",
    }
    pub(super) no_events(period) {
        en: "You have no events {period}.", de: "Du hast {period} keine Termine.",
        fr: "Tu n'as aucun événement {period}.", es: "No tienes eventos {period}.",
        it: "Non hai eventi {period}.", pt: "Não tens eventos {period}.",
    }
    pub(super) nothing_like(words) {
        en: "I found nothing like {words} on your calendar.",
        de: "Ich habe in deinem Kalender nichts zu {words} gefunden.",
        fr: "Je n'ai rien trouvé qui ressemble à {words} dans ton agenda.",
        es: "No he encontrado nada parecido a {words} en tu calendario.",
        it: "Non ho trovato niente di simile a {words} nel tuo calendario.",
        pt: "Não encontrei nada parecido com {words} no teu calendário.",
    }
    pub(super) nothing_coming() {
        en: "You have nothing coming up.", de: "Bei dir steht nichts an.", fr: "Tu n'as rien de prévu.",
        es: "No tienes nada previsto.", it: "Non hai niente in programma.", pt: "Não tens nada marcado.",
    }
    pub(super) takes_place(name, when) {
        en: "{name} is {when}.", de: "{name} ist {when}.", fr: "{name} a lieu {when}.",
        es: "{name} es {when}.", it: "{name} è {when}.", pt: "{name} é {when}.",
    }
    pub(super) more(count) {
        en: "There are {count} more. Ask about fewer days to see them.",
        de: "Es gibt noch {count} weitere. Frag nach weniger Tagen, um sie zu sehen.",
        fr: "Il y en a {count} de plus. Demande moins de jours pour les voir.",
        es: "Hay {count} más. Pregunta por menos días para verlos.",
        it: "Ce ne sono altri {count}. Chiedi meno giorni per vederli.",
        pt: "Há mais {count}. Pergunta por menos dias para os veres.",
    }
    pub(super) reminders() {
        en: "Reminders", de: "Erinnerungen", fr: "Rappels", es: "Recordatorios", it: "Promemoria", pt: "Lembretes",
    }
    pub(super) lists() {
        en: "Lists", de: "Listen", fr: "Listes", es: "Listas", it: "Liste", pt: "Listas",
    }

    pub(super) free(period) {
        en: "You're free {period}.", de: "Du hast {period} Zeit.", fr: "Tu es libre {period}.",
        es: "Estás libre {period}.", it: "Non hai impegni {period}.", pt: "Estás livre {period}.",
    }
    pub(super) not_free() {
        en: "You're not free then.", de: "Da hast du keine Zeit.", fr: "Tu n'es pas libre à ce moment-là.",
        es: "No estás libre a esa hora.", it: "A quell'ora non sei disponibile.", pt: "Não estás livre a essa hora.",
    }
    pub(super) partly_free() {
        en: "You're not free for all of that time.", de: "Da hast du nur teilweise Zeit.",
        fr: "Tu n'es pas libre sur tout ce créneau.", es: "No estás libre todo ese tiempo.",
        it: "Non sei disponibile per tutto quel tempo.", pt: "Não estás livre durante todo esse tempo.",
    }
    pub(super) you_have(events) {
        en: "You have {events}.", de: "Du hast {events}.", fr: "Tu as {events}.",
        es: "Tienes {events}.", it: "Hai {events}.", pt: "Tens {events}.",
    }
    pub(super) no_free_time(period) {
        en: "You have no free time {period}.", de: "Du hast {period} keine freie Zeit.",
        fr: "Tu n'as pas de temps libre {period}.", es: "No tienes tiempo libre {period}.",
        it: "Non hai tempo libero {period}.", pt: "Não tens tempo livre {period}.",
    }
    pub(super) free_times() {
        en: "You're free at these times.", de: "Zu diesen Zeiten hast du nichts vor.",
        fr: "Tu es libre à ces moments-là.", es: "Estás libre a estas horas.",
        it: "Non hai impegni in questi orari.", pt: "Estás livre a estas horas.",
    }
}
