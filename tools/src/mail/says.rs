//! What the mail tools say.

use ember_language::sentences;

sentences! {
    pub(super) no_incoming_server() {
        en: "Mail isn't set up yet. Give your address and the incoming server in Settings, under Connections (in a terminal: `ember config set` mail.address and mail.imap_url).",
        de: "Mail ist noch nicht eingerichtet. Gib unter Settings, Connections deine Adresse und den Eingangsserver an (im Terminal: `ember config set` mail.address und mail.imap_url).",
        fr: "Le mail n'est pas encore configuré. Indiquez votre adresse et le serveur entrant dans Settings, sous Connections (dans un terminal : `ember config set` mail.address et mail.imap_url).",
        es: "El correo aún no está configurado. Indica tu dirección y el servidor de entrada en Settings, en Connections (en un terminal: `ember config set` mail.address y mail.imap_url).",
        it: "La posta non è ancora configurata. Indica il tuo indirizzo e il server in entrata in Settings, sotto Connections (in un terminale: `ember config set` mail.address e mail.imap_url).",
        pt: "O e-mail ainda não está configurado. Indique o seu endereço e o servidor de entrada em Settings, em Connections (num terminal: `ember config set` mail.address e mail.imap_url).",
    }
    pub(super) no_outgoing_server() {
        en: "Mail isn't set up yet. Give your address and the outgoing server in Settings, under Connections (in a terminal: `ember config set` mail.address and mail.smtp_url).",
        de: "Mail ist noch nicht eingerichtet. Gib unter Settings, Connections deine Adresse und den Ausgangsserver an (im Terminal: `ember config set` mail.address und mail.smtp_url).",
        fr: "Le mail n'est pas encore configuré. Indiquez votre adresse et le serveur sortant dans Settings, sous Connections (dans un terminal : `ember config set` mail.address et mail.smtp_url).",
        es: "El correo aún no está configurado. Indica tu dirección y el servidor de salida en Settings, en Connections (en un terminal: `ember config set` mail.address y mail.smtp_url).",
        it: "La posta non è ancora configurata. Indica il tuo indirizzo e il server in uscita in Settings, sotto Connections (in un terminale: `ember config set` mail.address e mail.smtp_url).",
        pt: "O e-mail ainda não está configurado. Indique o seu endereço e o servidor de saída em Settings, em Connections (num terminal: `ember config set` mail.address e mail.smtp_url).",
    }
    pub(super) kept() {
        en: "I kept it as a draft.", de: "Ich habe sie als Entwurf behalten.", fr: "Je l'ai gardé comme brouillon.",
        es: "Lo he guardado como borrador.", it: "L'ho tenuta come bozza.", pt: "Guardei-o como rascunho.",
    }
    pub(super) drafted(to, subject) {
        en: "Here is a draft to {to}, “{subject}”. Say “email the draft” when you're ready.",
        de: "Hier ist ein Entwurf an {to}, „{subject}“. Sag „sende den Entwurf“, wenn er passt.",
        fr: "Voici un brouillon pour {to}, « {subject} ». Dites « envoie le brouillon » quand il vous convient.",
        es: "Aquí tienes un borrador para {to}, «{subject}». Di «envía el borrador» cuando quieras.",
        it: "Ecco una bozza per {to}, «{subject}». Di' «invia la bozza» quando vuoi.",
        pt: "Aqui está um rascunho para {to}, «{subject}». Diga «envia o rascunho» quando quiser.",
    }
    pub(super) sent(subject, to) {
        en: "Sent “{subject}” to {to}.", de: "Ich habe „{subject}“ an {to} gesendet.",
        fr: "J'ai envoyé « {subject} » à {to}.", es: "He enviado «{subject}» a {to}.",
        it: "Ho inviato «{subject}» a {to}.", pt: "Enviei «{subject}» para {to}.",
    }
    pub(super) sent_reply(to) {
        en: "Sent your reply to {to}.", de: "Ich habe deine Antwort an {to} gesendet.",
        fr: "J'ai envoyé votre réponse à {to}.", es: "He enviado tu respuesta a {to}.",
        it: "Ho inviato la tua risposta a {to}.", pt: "Enviei a sua resposta para {to}.",
    }
    pub(super) sent_invitation(to) {
        en: "Sent the invitation to {to}.", de: "Ich habe die Einladung an {to} gesendet.",
        fr: "J'ai envoyé l'invitation à {to}.", es: "He enviado la invitación a {to}.",
        it: "Ho inviato l'invito a {to}.", pt: "Enviei o convite para {to}.",
    }
    pub(super) not_filed() {
        en: "The mail went, but I couldn't put a copy in your Sent folder.",
        de: "Die Mail ist raus, aber ich konnte keine Kopie in deinen Gesendet-Ordner legen.",
        fr: "Le mail est parti, mais je n'ai pas pu en mettre une copie dans vos messages envoyés.",
        es: "El correo ha salido, pero no he podido dejar una copia en Enviados.",
        it: "La mail è partita, ma non ho potuto metterne una copia nella posta inviata.",
        pt: "O e-mail seguiu, mas não consegui pôr uma cópia nos Enviados.",
    }
    pub(super) threw_away() {
        en: "I threw the draft away.", de: "Ich habe den Entwurf verworfen.", fr: "J'ai jeté le brouillon.",
        es: "He descartado el borrador.", it: "Ho eliminato la bozza.", pt: "Descartei o rascunho.",
    }
    pub(super) put_back() {
        en: "I put the draft back as it was.", de: "Der Entwurf ist wieder wie vorher.",
        fr: "J'ai remis le brouillon comme il était.", es: "He dejado el borrador como estaba.",
        it: "Ho rimesso la bozza com'era.", pt: "Repus o rascunho como estava.",
    }
    pub(super) invitation(title) {
        en: "Invitation: {title}", de: "Einladung: {title}", fr: "Invitation : {title}", es: "Invitación: {title}",
        it: "Invito: {title}", pt: "Convite: {title}",
    }
    pub(super) invited(title, details) {
        en: "You're invited to {title} {details}.", de: "Einladung zu {title}, {details}.",
        fr: "Je vous invite à {title}, {details}.", es: "Te invito a {title}, {details}.",
        it: "Ti invito a {title}, {details}.", pt: "Fica o convite para {title}, {details}.",
    }
    pub(super) repeating(rule) {
        en: ", repeating {rule}", de: ", Wiederholung: {rule}", fr: ", répété {rule}", es: ", se repite {rule}",
        it: ", si ripete {rule}", pt: ", repete-se {rule}",
    }
    pub(super) at_place(place) {
        en: ", at {place}", de: ", Ort: {place}", fr: ", lieu : {place}", es: ", lugar: {place}",
        it: ", luogo: {place}", pt: ", local: {place}",
    }
    pub(super) found_none(which) {
        en: "I found no mail{which}.", de: "Ich habe keine Mail{which} gefunden.",
        fr: "Je n'ai trouvé aucun mail{which}.", es: "No he encontrado ningún correo{which}.",
        it: "Non ho trovato nessuna mail{which}.", pt: "Não encontrei nenhum e-mail{which}.",
    }
    pub(super) found_none_unread(which) {
        en: "I found no unread mail{which}.", de: "Ich habe keine ungelesene Mail{which} gefunden.",
        fr: "Je n'ai trouvé aucun mail non lu{which}.", es: "No he encontrado ningún correo sin leer{which}.",
        it: "Non ho trovato nessuna mail non letta{which}.", pt: "Não encontrei nenhum e-mail por ler{which}.",
    }
    pub(super) none_unanswered(which) {
        en: "I found no unanswered mail{which}.", de: "Ich habe keine unbeantwortete Mail{which} gefunden.",
        fr: "Je n'ai trouvé aucun mail sans réponse{which}.", es: "No he encontrado ningún correo sin responder{which}.",
        it: "Non ho trovato nessuna mail senza risposta{which}.", pt: "Não encontrei nenhum e-mail por responder{which}.",
    }
    pub(super) unanswered(which) {
        en: "Unanswered mail{which}:", de: "Unbeantwortete Mails{which}:", fr: "Mails sans réponse{which} :",
        es: "Correos sin responder{which}:", it: "Mail senza risposta{which}:", pt: "E-mails por responder{which}:",
    }
    pub(super) found(mails, which) {
        en: "I found {mails}{which}:", de: "Ich habe {mails}{which} gefunden:", fr: "J'ai trouvé {mails}{which} :",
        es: "He encontrado {mails}{which}:", it: "Ho trovato {mails}{which}:", pt: "Encontrei {mails}{which}:",
    }
    pub(super) found_more(mails, which) {
        en: "I found {mails}{which}. The newest:", de: "Ich habe {mails}{which} gefunden. Das Neueste:",
        fr: "J'ai trouvé {mails}{which}. Les plus récents :", es: "He encontrado {mails}{which}. Lo más reciente:",
        it: "Ho trovato {mails}{which}. Le più recenti:", pt: "Encontrei {mails}{which}. Os mais recentes:",
    }
    pub(super) one_mail() { en: "1 mail", de: "1 Mail", fr: "1 mail", es: "1 correo", it: "1 mail", pt: "1 e-mail" }
    pub(super) one_unread() {
        en: "1 unread mail", de: "1 ungelesene Mail", fr: "1 mail non lu", es: "1 correo sin leer",
        it: "1 mail non letta", pt: "1 e-mail por ler",
    }
    pub(super) mails(count) {
        en: "{count} mails", de: "{count} Mails", fr: "{count} mails", es: "{count} correos", it: "{count} mail",
        pt: "{count} e-mails",
    }
    pub(super) unread_mails(count) {
        en: "{count} unread mails", de: "{count} ungelesene Mails", fr: "{count} mails non lus",
        es: "{count} correos sin leer", it: "{count} mail non lette", pt: "{count} e-mails por ler",
    }
    pub(super) unread() { en: "unread", de: "ungelesen", fr: "non lu", es: "sin leer", it: "non letta", pt: "por ler" }
    pub(super) from(name) {
        en: "from {name}", de: "von {name}", fr: "de {name}", es: "de {name}", it: "da {name}", pt: "de {name}",
    }
    pub(super) to(name) {
        en: "to {name}", de: "an {name}", fr: "à {name}", es: "para {name}", it: "a {name}", pt: "para {name}",
    }
    pub(super) about(words) {
        en: "about “{words}”", de: "zu „{words}“", fr: "sur « {words} »", es: "sobre «{words}»", it: "su «{words}»",
        pt: "sobre «{words}»",
    }
    pub(super) since(day) {
        en: "since {day}", de: "seit {day}", fr: "depuis le {day}", es: "desde el {day}", it: "da {day}",
        pt: "desde {day}",
    }
    pub(super) before(day) {
        en: "before {day}", de: "vor {day}", fr: "avant le {day}", es: "antes del {day}", it: "prima di {day}",
        pt: "antes de {day}",
    }
    pub(super) only_the_start(subject) {
        en: "I read only the start of the mail “{subject}”, and none of its attachments.",
        de: "Ich habe nur den Anfang der Mail „{subject}“ gelesen, und keinen ihrer Anhänge.",
        fr: "Je n'ai lu que le début du mail « {subject} », et aucune de ses pièces jointes.",
        es: "Solo he leído el principio del correo «{subject}», y ninguno de sus adjuntos.",
        it: "Ho letto solo l'inizio della mail «{subject}», e nessuno dei suoi allegati.",
        pt: "Só li o início do e-mail «{subject}», e nenhum dos seus anexos.",
    }
    pub(super) read_the_newest(read, count) {
        en: "I read the newest {read} of {count} mails.", de: "Ich habe die neuesten {read} von {count} Mails gelesen.",
        fr: "J'ai lu les {read} mails les plus récents sur {count}.",
        es: "He leído los {read} correos más recientes de {count}.",
        it: "Ho letto le {read} mail più recenti su {count}.", pt: "Li os {read} e-mails mais recentes de {count}.",
    }
}
