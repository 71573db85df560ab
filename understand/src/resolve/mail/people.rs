//! From what the user calls people to their addresses. Nothing is ever guessed.

use ember_language::sentences;
use ember_language::wording::literal;
use ember_protocol::Labels;
use ember_state::connections::Correspondent;
use ember_tools::mail::{self, addresses_in, written};

use crate::errand::Quote;
use crate::resolve::outcome::Halt;
use crate::resolve::scene::Scene;
use crate::resolve::shared::{is_one_of, plainly, without_article};

const MYSELF: &str = "me, myself, mir, mich, moi, moi meme, mi, mi mismo, mi misma, me stesso, me stessa, mim";

/// The words that stand for a person and name nobody.
const NOBODY: &str = "him, her, them, it, that, this, all, everyone, someone, anyone, that mail, that email, ihm, ihr, \
    ihn, ihnen, sie, allen, lui, elle, leur, eux, tous, el, ella, le, les, todos, gli, lei, loro, tutti, ele, ela, lhe";

/// The most people that a question lists.
const MOST_CHOICES: usize = 6;

sentences! {
    ask_address(name) {
        en: "I have no address for {name}. What is it?", de: "Ich habe keine Adresse für {name}. Wie lautet sie?",
        fr: "Je n'ai pas d'adresse pour {name}. Quelle est-elle ?", es: "No tengo la dirección de {name}. ¿Cuál es?",
        it: "Non ho l'indirizzo di {name}. Qual è?", pt: "Não tenho o endereço de {name}. Qual é?",
    }
    ask_which(name, choices) {
        en: "Which {name}: {choices}?", de: "Wen meinst du mit {name}: {choices}?", fr: "Qui est {name} : {choices} ?",
        es: "¿Qué {name}: {choices}?", it: "Quale {name}: {choices}?", pt: "Qual {name}: {choices}?",
    }
    or() { en: " or ", de: " oder ", fr: " ou ", es: " o ", it: " o ", pt: " ou " }
}

/// The name or address in a quote, without "my" and "'s". There is none in "him" or "everyone".
pub(super) fn person(quote: &str) -> Option<&str> {
    if let Some(address) = addresses_in(quote).first() {
        return Some(address);
    }
    let name = without_article(quote.trim_matches(|c: char| !c.is_alphanumeric()));
    let name = name.strip_suffix("'s").or(name.strip_suffix("’s")).unwrap_or(name);
    // Ella and Lei are people.
    let is_nobody = is_one_of(quote, NOBODY) && !quote.starts_with(char::is_uppercase);
    (!name.is_empty() && !is_nobody).then_some(name)
}

/// Looks up the people of one mail.
pub(super) struct AddressBook<'a> {
    scene: &'a Scene,
    /// An address that the user gave when she was asked for one, and that the errand doesn't hold.
    answer: Option<&'a str>,
    /// The labels of the places where addresses were found.
    pub labels: Labels,
}

impl<'a> AddressBook<'a> {
    /// `quotes` are those of the errand that may hold an address.
    pub fn new<'q>(scene: &'a Scene, quotes: impl Iterator<Item = &'q Quote>) -> Self {
        let placed: Vec<&str> = quotes.flat_map(|quote| addresses_in(quote)).collect();
        let last_line = scene.said.trim().rsplit_once('\n').map_or("", |(_, line)| line);
        let answer = match addresses_in(last_line)[..] {
            [address] if !placed.contains(&address) => Some(address),
            _ => None,
        };
        Self { scene, answer, labels: Labels::default() }
    }

    /// The people as a header names them.
    pub async fn look_up(&mut self, quotes: &[Quote]) -> Result<Vec<String>, Halt> {
        let mut found = Vec::new();
        for quote in quotes {
            let typed = addresses_in(quote);
            if !typed.is_empty() {
                found.extend(typed.into_iter().map(str::to_owned));
            } else if is_one_of(quote, MYSELF) {
                found.push(mail::own_address(&self.scene.cx).map_err(plainly)?);
            } else if let Some(name) = person(quote) {
                found.push(self.address_of(name, quote).await?);
            }
        }
        Ok(found)
    }

    async fn address_of(&mut self, name: &str, quote: &str) -> Result<String, Halt> {
        let language = self.scene.language();
        let (known, labels) = mail::known_as(name, &self.scene.cx).await?;
        if let [one] = &known[..] {
            self.labels.join(&labels);
            return Ok(written(one));
        }
        if let Some(address) = self.answer.take() {
            // With its name, it is known next time. "My landlord" is no name to put in a header.
            let name = if quote.starts_with(char::is_uppercase) { name } else { "" };
            return Ok(written(&Correspondent { name: name.into(), address: address.into() }));
        }
        if known.is_empty() {
            let name = quote.strip_prefix("my ").map_or(name.to_owned(), |whom| format!("your {whom}"));
            return Err(Halt::Ask(ask_address(language, literal(&name))));
        }
        let choice = |one| literal(&written(one).replace('<', "(").replace('>', ")"));
        let choices: Vec<String> = known.iter().take(MOST_CHOICES).map(choice).collect();
        Err(Halt::Ask(ask_which(language, literal(name), choices.join(&or(language)))))
    }
}
