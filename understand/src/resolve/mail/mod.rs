//! From an errand on mail to a whole letter, asking for what is missing.

mod inbox;
mod invite;
mod people;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use ember_language::wording::literal;
use ember_language::{sentences, when, words};
use ember_protocol::{Labels, ToolName};
use ember_tools::files::Listing;
use ember_tools::mail::{self, Letter};

use super::files;
use super::outcome::{Halt, Resolved, Text};
use super::scene::Scene;
use super::shared::{ask_text, blocking, is_one_of, is_result, last_call, plainly};
use crate::errand::Quote;
use crate::errand::mail::{Mail, Reply, SendDraft};
use people::{AddressBook, person};

/// The longest subject that is made from a mail's first words.
const SUBJECT_CHARS: usize = 60;

const NOW: &str = "now, right now, right away, today, jetzt, sofort, heute, maintenant, tout de suite, ahora, hoy, \
    ora, adesso, subito, oggi, agora, hoje";

sentences! {
    no_blind_copies() {
        en: "I can't send blind copies, so I sent nothing. Ask for a separate mail to each person.",
        de: "Ich kann keine Blindkopien senden und habe deshalb nichts gesendet. Bitte mich um eine eigene Mail an jede Person.",
        fr: "Je ne peux pas envoyer de copies cachées, je n'ai donc rien envoyé. Demandez un mail séparé pour chaque personne.",
        es: "No puedo enviar copias ocultas, así que no he enviado nada. Pídeme un correo aparte para cada persona.",
        it: "Non posso inviare copie nascoste, quindi non ho inviato nulla. Chiedimi una mail separata per ogni persona.",
        pt: "Não consigo enviar cópias ocultas, por isso não enviei nada. Peça um e-mail separado para cada pessoa.",
    }
    no_exceptions() {
        en: "I can't leave people out of a mail, so I sent nothing. Name just those who should get it.",
        de: "Ich kann niemanden von einer Mail ausnehmen und habe deshalb nichts gesendet. Nenne nur die, die sie bekommen sollen.",
        fr: "Je ne peux exclure personne d'un mail, je n'ai donc rien envoyé. Nommez seulement ceux qui doivent le recevoir.",
        es: "No puedo excluir a nadie de un correo, así que no he enviado nada. Nombra solo a quienes deben recibirlo.",
        it: "Non posso escludere nessuno da una mail, quindi non ho inviato nulla. Indica solo chi deve riceverla.",
        pt: "Não consigo excluir ninguém de um e-mail, por isso não enviei nada. Indique apenas quem o deve receber.",
    }
    not_later() {
        en: "I can't send a mail later, so I sent nothing. I can draft it now, and remind you to send it.",
        de: "Ich kann eine Mail nicht später senden und habe deshalb nichts gesendet. Ich kann sie jetzt entwerfen und dich ans Senden erinnern.",
        fr: "Je ne peux pas envoyer un mail plus tard, je n'ai donc rien envoyé. Je peux en faire un brouillon et vous rappeler de l'envoyer.",
        es: "No puedo enviar un correo más tarde, así que no he enviado nada. Puedo redactarlo ahora y recordarte que lo envíes.",
        it: "Non posso inviare una mail più tardi, quindi non ho inviato nulla. Posso preparare una bozza e ricordarti di inviarla.",
        pt: "Não consigo enviar um e-mail mais tarde, por isso não enviei nada. Posso fazer já o rascunho e criar um lembrete para o enviar.",
    }
    ask_recipient() {
        en: "Who is it for?", de: "An wen soll sie gehen?", fr: "À qui est-il destiné ?",
        es: "¿Para quién es?", it: "Per chi è?", pt: "Para quem é?",
    }
    ask_sender() {
        en: "Whose mail should I answer?", de: "Wessen Mail soll ich beantworten?", fr: "Au mail de qui dois-je répondre ?",
        es: "¿De quién es el correo que debo responder?", it: "Alla mail di chi devo rispondere?",
        pt: "De quem é o e-mail a que devo responder?",
    }
    nothing_to_answer() {
        en: "I found no mail in your inbox to answer.",
        de: "Ich habe in deinem Posteingang keine Mail zum Beantworten gefunden.",
        fr: "Je n'ai trouvé aucun mail auquel répondre dans votre boîte de réception.",
        es: "No he encontrado ningún correo que responder en tu bandeja de entrada.",
        it: "Non ho trovato nessuna mail a cui rispondere nella tua posta in arrivo.",
        pt: "Não encontrei nenhum e-mail para responder na sua caixa de entrada.",
    }
    nothing_to_answer_from(name) {
        en: "I found no mail from {name} in your inbox to answer.",
        de: "Ich habe in deinem Posteingang keine Mail von {name} zum Beantworten gefunden.",
        fr: "Je n'ai trouvé aucun mail de {name} auquel répondre dans votre boîte de réception.",
        es: "No he encontrado ningún correo de {name} que responder en tu bandeja de entrada.",
        it: "Non ho trovato nessuna mail di {name} a cui rispondere nella tua posta in arrivo.",
        pt: "Não encontrei nenhum e-mail de {name} para responder na sua caixa de entrada.",
    }
    no_draft() {
        en: "There is no draft to send. Tell me whom to write to, and what.",
        de: "Es gibt keinen Entwurf zum Senden. Sag mir, wem ich was schreiben soll.",
        fr: "Il n'y a aucun brouillon à envoyer. Dites-moi à qui écrire, et quoi.",
        es: "No hay ningún borrador que enviar. Dime a quién escribo, y qué.",
        it: "Non c'è nessuna bozza da inviare. Dimmi a chi scrivere, e cosa.",
        pt: "Não há nenhum rascunho para enviar. Diga-me a quem escrever, e o quê.",
    }
    no_such_file(name) {
        en: "I can't find {name}. Attach it to your message, or grant me its folder.",
        de: "Ich finde {name} nicht. Häng die Datei an deine Nachricht an, oder gib mir ihren Ordner frei.",
        fr: "Je ne trouve pas {name}. Joignez-le à votre message, ou donnez-moi accès à son dossier.",
        es: "No encuentro {name}. Adjúntalo a tu mensaje o dame acceso a su carpeta.",
        it: "Non trovo {name}. Allegalo al tuo messaggio, o dammi accesso alla sua cartella.",
        pt: "Não encontro {name}. Anexe-o à sua mensagem, ou dê-me acesso à pasta.",
    }
    ask_attachment() {
        en: "Which file should I attach?", de: "Welche Datei soll ich anhängen?", fr: "Quel fichier dois-je joindre ?",
        es: "¿Qué archivo adjunto?", it: "Quale file devo allegare?", pt: "Que ficheiro devo anexar?",
    }
    attached(files) {
        en: "Attached: {files}", de: "Im Anhang: {files}", fr: "Ci-joint : {files}",
        es: "Adjunto: {files}", it: "In allegato: {files}", pt: "Em anexo: {files}",
    }
    for_you() {
        en: "For you", de: "Für dich", fr: "Pour vous", es: "Para ti", it: "Per te", pt: "Para si",
    }
}

/// What a new mail and a reply both say of their content.
struct Content {
    text: Option<Quote>,
    about: Option<Quote>,
    attach: Vec<Quote>,
}

impl Mail {
    pub(crate) async fn resolve(mut self, scene: &Scene) -> Result<Resolved, Halt> {
        let language = scene.language();
        // What opens with "Draft" is not to be sent, whatever the model made of it.
        let opening = words::without_courtesy(&scene.said).split_whitespace().next();
        self.draft |= opening.is_some_and(|word| words::Topic::Draft.is_in(word));
        if !self.draft {
            mail::require_sending(&scene.cx).map_err(plainly)?;
        }
        if !self.bcc.is_empty() {
            return Err(Halt::Say(no_blind_copies(language)));
        }
        if !self.draft && self.when.as_ref().is_some_and(|time| is_later(time, scene)) {
            return Err(Halt::Say(not_later(language)));
        }
        let mut book = AddressBook::new(scene, self.to.iter().chain(&self.cc).chain(&self.text));
        let to = book.look_up(&self.to).await?;
        if to.is_empty() {
            return Err(Halt::Ask(ask_recipient(language)));
        }
        let cc = book.look_up(&self.cc).await?;
        let subject = self.subject.map(|subject| words::unquoted(&subject)).unwrap_or_default();
        let letter = Letter { to, cc, subject, keep: self.draft, ..Letter::default() };
        Content { text: self.text, about: self.about, attach: self.attach }.fill(letter, book.labels, scene).await
    }
}

/// Whatever isn't plainly the present counts as later, since a mail that went too soon can't be called back.
fn is_later(time: &str, scene: &Scene) -> bool {
    !is_one_of(time, NOW) || when::read_answer(time, &scene.now).is_timed()
}

impl Reply {
    pub(crate) async fn resolve(self, scene: &Scene) -> Result<Resolved, Halt> {
        let language = scene.language();
        if !self.draft {
            mail::require_sending(&scene.cx).map_err(plainly)?;
        }
        if !self.except.is_empty() {
            return Err(Halt::Say(no_exceptions(language)));
        }
        let sender = self.to.as_deref().and_then(person);
        let search = last_call(scene, ToolName::MailSearch);
        let shown = search.and_then(|(_, outcome)| outcome.subject.as_ref()?["message"].as_str());
        if shown.is_none() && sender.is_none() {
            return Err(Halt::Ask(ask_sender(language)));
        }
        let Some((letter, labels)) = mail::reply(shown, sender, self.all, &scene.cx).await.map_err(plainly)? else {
            return Err(Halt::Say(match sender {
                Some(name) => nothing_to_answer_from(language, literal(name)),
                None => nothing_to_answer(language),
            }));
        };
        let letter = Letter { keep: self.draft, ..letter };
        Content { text: self.text, about: self.about, attach: self.attach }.fill(letter, labels, scene).await
    }
}

impl SendDraft {
    pub(crate) async fn resolve(self, scene: &Scene) -> Result<Resolved, Halt> {
        mail::require_sending(&scene.cx).map_err(plainly)?;
        blocking(scene, move |scene| {
            let recipient = self.to.as_deref().and_then(person);
            let letter = mail::newest_draft(recipient, &scene.cx.state)?;
            let letter = letter.ok_or_else(|| Halt::Say(no_draft(scene.language())))?;
            Ok(Resolved { labels: letter.labels(), ..Resolved::new(ToolName::MailSend, &letter) })
        })
        .await
    }
}

impl Content {
    /// Gives an addressed letter its files, its body and, if it has none, its subject.
    async fn fill(self, mut letter: Letter, mut labels: Labels, scene: &Scene) -> Result<Resolved, Halt> {
        let language = scene.language();
        for name in self.attach {
            let (paths, more) = blocking(scene, move |scene| attachments(&name, scene)).await?;
            letter.attach.extend(paths);
            labels.join(&more);
        }
        let (gist, source) = match (self.text, self.about) {
            (Some(text), _) if is_result(&text) => (for_you(language), Some(Text::Result)),
            (Some(text), _) => {
                letter.body = dictated(&text, &scene.said);
                (letter.body.clone(), None)
            }
            (None, Some(about)) => (sentence(&about), Some(Text::Written(instruction(scene)))),
            (None, None) if letter.attach.is_empty() => return Err(Halt::Ask(ask_text(language))),
            (None, None) => {
                let names = letter.attach.iter().filter_map(|path| path.file_name()).map(|name| name.to_string_lossy());
                let names = names.collect::<Vec<_>>().join(", ");
                letter.body = attached(language, &names);
                (names, None)
            }
        };
        if letter.subject.is_empty() {
            letter.subject = subject(&gist);
        }
        let blank = source.map(|source| ("body", source));
        Ok(Resolved { labels, blank, ..Resolved::new(ToolName::MailSend, &letter) })
    }
}

/// The files that a name means, from the conversation or else the granted folders.
fn attachments(name: &str, scene: &Scene) -> Result<(Vec<PathBuf>, Labels), Halt> {
    let attached = &scene.cx.attachments;
    if files::is_pointer(name) {
        if !attached.is_empty() {
            return Ok((attached.clone(), Labels::default()));
        }
        let (path, labels) = files::pointed_at(scene).ok_or_else(|| Halt::Ask(ask_attachment(scene.language())))?;
        return Ok((vec![path], labels));
    }
    if let Some(path) = files::named(name, attached).pop() {
        return Ok((vec![path], Labels::default()));
    }
    let listing = Listing::of(&scene.cx).unwrap_or_default();
    let found = files::named(name, &listing.files);
    if found.is_empty() {
        return Err(Halt::Say(no_such_file(scene.language(), literal(name))));
    }
    Ok((vec![files::which(found, &listing.granted, scene)?], Labels::default()))
}

fn instruction(scene: &Scene) -> String {
    let signature = match scene.cx.state.settings.get().profile.name.as_str() {
        "" => "Don't sign it.".to_owned(),
        name => format!("Sign it {name}."),
    };
    include_str!("compose.txt").replace("{signature}", &signature).replace("{request}", &scene.said)
}

/// Words that were in quotation marks, exactly. Others were part of a sentence, and become one.
fn dictated(text: &str, said: &str) -> String {
    let bare = words::unquoted(text);
    let follows_mark = |(at, _): (usize, &str)| said[..at].trim_end().ends_with(['"', '“', '„', '«']);
    if bare != text.trim() || said.match_indices(&bare).any(follows_mark) { bare } else { sentence(&bare) }
}

/// The words with a capital and a full stop, except on an address.
fn sentence(text: &str) -> String {
    let is_address = |word: Option<&str>| word.is_some_and(|word| word.contains(['@', '/']));
    let mut sentence = text.trim().to_owned();
    if !is_address(text.split_whitespace().next()) {
        sentence = ember_language::wording::capitalized(&sentence);
    }
    if sentence.ends_with(char::is_alphanumeric) && !is_address(text.split_whitespace().next_back()) {
        sentence.push('.');
    }
    sentence
}

/// The first sentence, or its first words.
fn subject(gist: &str) -> String {
    let line = gist.split_inclusive(['\n', '!', '?']).next().unwrap_or_default();
    let first = line.split(". ").next().unwrap_or_default().trim().trim_end_matches('.');
    let Some((limit, _)) = first.char_indices().nth(SUBJECT_CHARS) else { return first.to_owned() };
    let end = first[..limit].rfind(' ').unwrap_or(limit);
    format!("{}…", &first[..end])
}
