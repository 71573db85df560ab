//! A mail as it was fetched. Everything in it was written by someone else.

use chrono::{DateTime, Utc};
use ember_protocol::Labels;
use ember_state::connections::Correspondent;
use mail_parser::{Address, HeaderValue};

use crate::documents::mail::{self, Attachment, one_line};

#[derive(Debug, Clone, Default)]
pub(super) struct Received {
    pub id: String,
    /// The ids of the mails before it in its thread.
    pub references: Vec<String>,
    pub from: Vec<Correspondent>,
    pub reply_to: Vec<Correspondent>,
    /// Its recipients, copies too.
    pub to: Vec<Correspondent>,
    pub subject: String,
    pub time: Option<DateTime<Utc>>,
    pub text: String,
    pub attachments: Vec<Attachment>,
    pub is_unread: bool,
    pub is_answered: bool,
    /// A program sent it, or it went to a list.
    pub is_automatic: bool,
    /// Whether only its start was fetched.
    pub is_cut: bool,
}

impl Received {
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let mail = mail::parse(bytes)?;
        let people = |field: Option<&Address>| -> Vec<Correspondent> {
            let people = field.into_iter().flat_map(Address::iter).filter_map(|person| {
                Some(Correspondent {
                    name: one_line(person.name().unwrap_or_default()),
                    address: one_line(person.address()?),
                })
            });
            people.collect()
        };
        let mut references: Vec<String> = Vec::new();
        for id in [mail.references(), mail.in_reply_to()].into_iter().filter_map(HeaderValue::as_text_list).flatten() {
            if !references.contains(&one_line(id)) {
                references.push(one_line(id));
            }
        }
        let header = |name: &'static str| mail.header_raw(name).map(|value| value.trim().to_lowercase());
        let is_automatic = header("List-Unsubscribe").is_some()
            || header("Auto-Submitted").is_some_and(|value| value != "no")
            || header("Precedence").is_some_and(|value| value == "bulk" || value == "junk");
        Some(Self {
            id: one_line(mail.message_id().unwrap_or_default()),
            references,
            from: people(mail.from()),
            reply_to: people(mail.reply_to()),
            to: [people(mail.to()), people(mail.cc())].concat(),
            subject: one_line(mail.subject().unwrap_or("(no subject)")),
            time: mail.date().and_then(|date| DateTime::from_timestamp(date.to_timestamp(), 0)),
            text: mail::body(&mail),
            attachments: mail::attachments(&mail),
            is_automatic,
            ..Self::default()
        })
    }

    pub fn labels(&self) -> Labels {
        Labels::untrusted(format!("a mail from {}", self.from.first().map_or("nobody", |from| &from.address)))
    }

    /// The sender's name, or else their address.
    pub fn sender(&self) -> &str {
        self.from
            .first()
            .map_or("an unknown sender", |from| if from.name.is_empty() { &from.address } else { &from.name })
    }

    /// What the sender wrote, without the earlier mails that they quoted.
    pub fn own_words(&self) -> String {
        let own = self.text.lines().filter(|line| !line.starts_with('>')).collect::<Vec<_>>().join("\n");
        if own.trim().is_empty() { self.text.clone() } else { own }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_same_however_it_was_encoded() {
        for (headers, body) in [
            ("Content-Type: text/plain; charset=utf-8", "Café at 5".as_bytes()),
            ("Content-Type: text/plain; charset=windows-1252", b"Caf\xe9 at 5"),
            (
                "Content-Type: text/plain; charset=iso-8859-1\r\nContent-Transfer-Encoding: quoted-printable",
                b"Caf=E9 at=\r\n 5",
            ),
            ("Content-Type: text/plain; charset=utf-8\r\nContent-Transfer-Encoding: base64", b"Q2Fmw6kgYXQgNQ=="),
            ("Content-Type: text/html", b"<style>p{}</style><p>Caf&eacute; at 5</p><p hidden>unseen</p>"),
        ] {
            let head = format!("From: =?utf-8?Q?Zo=C3=AB?= <z@example.com>\r\nSubject: A\r\n b\r\n{headers}\r\n\r\n");
            let mail = Received::parse(&[head.as_bytes(), body].concat()).unwrap();
            assert_eq!((mail.sender(), &*mail.subject, &*mail.text), ("Zoë", "A b", "Café at 5"), "{headers}");
        }
    }
}
