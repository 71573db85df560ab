//! What code says in and around a team's work.

ember_language::sentences! {
    pub(super) keeps_to(conditions) {
        en: "Keeping to: {conditions}", de: "Vorgaben: {conditions}", fr: "Contraintes : {conditions}",
        es: "Condiciones: {conditions}", it: "Vincoli: {conditions}", pt: "Condições: {conditions}",
    }
    pub(super) budget() {
        en: "Budget", de: "Budget", fr: "Budget", es: "Presupuesto", it: "Budget", pt: "Orçamento",
    }
    pub(super) at_most() {
        en: "Up to", de: "Höchstens", fr: "Au plus", es: "Hasta", it: "Fino a", pt: "Até",
    }
    pub(super) about() {
        en: "About", de: "Etwa", fr: "Environ", es: "Aprox.", it: "Circa", pt: "Cerca de",
    }
    pub(super) left(rest, budget) {
        en: "That leaves {rest} of your {budget} for everything else.", de: "Von {budget} bleiben {rest} für alles Übrige.",
        fr: "Sur {budget}, il reste {rest} pour tout le reste.", es: "De {budget} quedan {rest} para todo lo demás.",
        it: "Di {budget} restano {rest} per tutto il resto.", pt: "De {budget} sobram {rest} para tudo o resto.",
    }
    pub(super) over(excess, budget) {
        en: "That is {excess} over your {budget}. Tell me which part to make cheaper.",
        de: "Das sind {excess} mehr als {budget}. Sag mir, welcher Teil günstiger werden soll.",
        fr: "C'est {excess} de plus que vos {budget}. Dites-moi quelle partie rendre moins chère.",
        es: "Son {excess} más que tus {budget}. Dime qué parte abaratar.",
        it: "Sono {excess} oltre i tuoi {budget}. Dimmi quale parte rendere più economica.",
        pt: "São {excess} acima dos seus {budget}. Diga-me que parte tornar mais barata.",
    }
    pub(super) cut_to_fit(guessed) {
        en: "My guesses at the prices came to {guessed}, so each part has to be done for less.",
        de: "Meine geschätzten Preise ergaben {guessed}, also muss jeder Teil mit weniger auskommen.",
        fr: "Mes estimations faisaient {guessed} : chaque partie doit donc coûter moins.",
        es: "Mis estimaciones sumaban {guessed}, así que cada parte tiene que costar menos.",
        it: "Le mie stime facevano {guessed}, quindi ogni parte deve costare meno.",
        pt: "As minhas estimativas somavam {guessed}, por isso cada parte tem de custar menos.",
    }
    pub(super) no_sum() {
        en: "I can't add the prices up as they stand now.", de: "So lassen sich die Preise nicht mehr zusammenrechnen.",
        fr: "Je ne peux plus additionner les prix tels quels.", es: "Ya no puedo sumar los precios tal como están.",
        it: "Così non posso più sommare i prezzi.", pt: "Já não consigo somar os preços como estão.",
    }
    pub(super) none_says(point) {
        en: "None of them says anything on “{point}”, so ask about that.", de: "Zu „{point}“ sagt keines etwas, frag also nach.",
        fr: "Aucun ne précise « {point} » : renseignez-vous.", es: "Ninguno dice nada de «{point}», así que pregúntalo.",
        it: "Nessuno dice nulla su «{point}», quindi chiedilo.", pt: "Nenhum diz nada sobre «{point}», por isso pergunte.",
    }
    pub(super) total() {
        en: "Total", de: "Gesamt", fr: "Total", es: "Total", it: "Totale", pt: "Total",
    }
    pub(super) assumed(first, last) {
        en: "I assumed that it runs from {first} to {last}. Tell me if it is longer or shorter.",
        de: "Ich habe {first} bis {last} angenommen. Sag mir, wenn es länger oder kürzer sein soll.",
        fr: "J'ai prévu de {first} à {last}. Dites-moi s'il faut plus ou moins.",
        es: "He supuesto de {first} a {last}. Dime si debe ser más largo o más corto.",
        it: "Ho previsto da {first} a {last}. Dimmi se deve essere più lungo o più corto.",
        pt: "Assumi de {first} a {last}. Diga-me se deve ser mais longo ou mais curto.",
    }
    pub(super) may_not_keep(part, condition) {
        en: "Check {part}: it may not keep to {condition}.",
        de: "Prüf {part}: Es hält {condition} vielleicht nicht ein.",
        fr: "Vérifiez {part} : {condition} n'y est peut-être pas respecté.",
        es: "Revisa {part}: puede que no cumpla {condition}.",
        it: "Controlla {part}: potrebbe non rispettare {condition}.",
        pt: "Verifique {part}: pode não cumprir {condition}.",
    }
    pub(super) not_finished(parts) {
        en: "I couldn't finish {parts}, so that is missing here.",
        de: "{parts} konnte ich nicht fertigstellen, das fehlt hier also.",
        fr: "Je n'ai pas pu terminer {parts}, cela manque donc ici.",
        es: "No he podido terminar {parts}, así que falta aquí.",
        it: "Non ho potuto finire {parts}, quindi qui manca.",
        pt: "Não consegui terminar {parts}, por isso falta aqui.",
    }
    pub(super) own_knowledge() {
        en: "This comes from the model's own knowledge, so check the details that matter.",
        de: "Das stammt aus dem Wissen des Modells, prüf also die wichtigen Angaben.",
        fr: "Ceci vient des connaissances du modèle : vérifiez les détails importants.",
        es: "Esto procede del conocimiento del modelo, así que comprueba los detalles importantes.",
        it: "Viene dalle conoscenze del modello, quindi verifica i dettagli importanti.",
        pt: "Isto vem do conhecimento do modelo, por isso confirme os pormenores importantes.",
    }
    pub(super) partly_own_knowledge() {
        en: "What has no source beside it comes from the model's own knowledge.",
        de: "Was keine Quelle nennt, stammt aus dem Wissen des Modells.",
        fr: "Ce qui n'a pas de source vient des connaissances du modèle.",
        es: "Lo que no lleva fuente procede del conocimiento del modelo.",
        it: "Ciò che non ha una fonte viene dalle conoscenze del modello.",
        pt: "O que não tem fonte vem do conhecimento do modelo.",
    }
    pub(super) which_ones() {
        en: "Which ones should I compare?", de: "Was genau soll ich vergleichen?", fr: "Lesquels dois-je comparer ?",
        es: "¿Cuáles comparo?", it: "Quali devo confrontare?", pt: "Quais devo comparar?",
    }
    pub(super) need_a_reply(count) {
        en: "{count} mails need a reply. I can leave you a draft for each:",
        de: "{count} Mails brauchen eine Antwort. Ich kann dir für jede einen Entwurf schreiben:",
        fr: "{count} mails attendent une réponse. Je peux vous préparer un brouillon pour chacun :",
        es: "{count} correos esperan respuesta. Puedo dejarte un borrador para cada uno:",
        it: "{count} mail aspettano una risposta. Posso prepararti una bozza per ciascuna:",
        pt: "{count} e-mails esperam resposta. Posso deixar-lhe um rascunho para cada um:",
    }
    pub(super) one_needs_a_reply(mail) {
        en: "One mail needs a reply: {mail}\n\nShall I draft it?",
        de: "Eine Mail braucht eine Antwort: {mail}\n\nSoll ich einen Entwurf schreiben?",
        fr: "Un mail attend une réponse : {mail}\n\nDois-je préparer un brouillon ?",
        es: "Un correo espera respuesta: {mail}\n\n¿Preparo un borrador?",
        it: "Una mail aspetta una risposta: {mail}\n\nPreparo una bozza?",
        pt: "Um e-mail espera resposta: {mail}\n\nPreparo um rascunho?",
    }
    pub(super) none_needs_a_reply() {
        en: "Nothing needs a reply.", de: "Nichts braucht eine Antwort.", fr: "Rien n'attend de réponse.",
        es: "Nada espera respuesta.", it: "Niente aspetta una risposta.", pt: "Nada espera resposta.",
    }
    pub(super) ask_nothing(mails) {
        en: "These ask for no answer: {mails}.", de: "Diese bitten um keine Antwort: {mails}.",
        fr: "Ceux-ci ne demandent pas de réponse : {mails}.", es: "Estos no piden respuesta: {mails}.",
        it: "Queste non chiedono una risposta: {mails}.", pt: "Estes não pedem resposta: {mails}.",
    }
    /// The two words, as alternatives of a pattern.
    pub(super) yes_or_no() {
        en: "Yes|No", de: "Ja|Nein", fr: "Oui|Non", es: "Sí|No", it: "Sì|No", pt: "Sim|Não",
    }
    pub(super) would_pick() {
        en: "I'd pick", de: "Ich würde wählen:", fr: "Je choisirais", es: "Yo elegiría", it: "Sceglierei",
        pt: "Eu escolheria",
    }
    pub(super) pick(name, reason) {
        en: "I'd pick **{name}**: {reason}.", de: "Ich würde **{name}** wählen: {reason}.",
        fr: "Je choisirais **{name}** : {reason}.", es: "Yo elegiría **{name}**: {reason}.",
        it: "Sceglierei **{name}**: {reason}.", pt: "Eu escolheria **{name}**: {reason}.",
    }
    pub(super) lowest(point, value) {
        en: "the lowest on “{point}” ({value})", de: "am niedrigsten bei „{point}“ ({value})",
        fr: "le plus bas pour « {point} » ({value})", es: "el más bajo en «{point}» ({value})",
        it: "il più basso per «{point}» ({value})", pt: "o mais baixo em “{point}” ({value})",
    }
    pub(super) highest(point, value) {
        en: "the highest on “{point}” ({value})", de: "am höchsten bei „{point}“ ({value})",
        fr: "le plus élevé pour « {point} » ({value})", es: "el más alto en «{point}» ({value})",
        it: "il più alto per «{point}» ({value})", pt: "o mais alto em “{point}” ({value})",
    }
    pub(super) among_those(needs) {
        en: " of those with {needs}", de: " unter denen mit {needs}", fr: " parmi ceux avec {needs}",
        es: " entre los que cumplen {needs}", it: " tra quelli con {needs}", pt: " entre os que cumprem {needs}",
    }
    pub(super) only_one(name, needs) {
        en: "I'd pick **{name}**, the only one with {needs}.",
        de: "Ich würde **{name}** wählen: Nur hier gilt {needs}.",
        fr: "Je choisirais **{name}**, le seul avec {needs}.",
        es: "Yo elegiría **{name}**, el único que cumple {needs}.",
        it: "Sceglierei **{name}**, l'unico con {needs}.",
        pt: "Eu escolheria **{name}**, o único que cumpre {needs}.",
    }
    pub(super) none_meets(needs) {
        en: "None of them has {needs}.", de: "Für keins davon gilt {needs}.", fr: "Aucun ne remplit {needs}.",
        es: "Ninguno cumple {needs}.", it: "Nessuno soddisfa {needs}.", pt: "Nenhum cumpre {needs}.",
    }
    pub(super) ruled_out(name, point, value) {
        en: "{name} is out ({point}: {value}).", de: "{name} scheidet aus ({point}: {value}).",
        fr: "{name} est écarté ({point} : {value}).", es: "{name} queda fuera ({point}: {value}).",
        it: "{name} è escluso ({point}: {value}).", pt: "{name} fica de fora ({point}: {value}).",
    }
    pub(super) not_known(name, point) {
        en: "For {name}, “{point}” isn't known.", de: "Bei {name} ist „{point}“ nicht bekannt.",
        fr: "Pour {name}, « {point} » n'est pas connu.", es: "De {name} no se sabe «{point}».",
        it: "Per {name}, «{point}» non è noto.", pt: "Para {name}, “{point}” não é conhecido.",
    }
}
