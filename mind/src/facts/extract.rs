//! Finds the statements in a message that are the user speaking in earnest about themselves.
//!
//! No model takes part. A small one learns "the user is a pirate" from a request for a poem, and a fact that is a
//! span of the user's own words can be wrong only where the user was.

use std::sync::LazyLock;

use ember_state::secrets::{self, credentials::REDACTED};
use regex::Regex;

use super::claim::Claim;
use crate::words::{capitalized, head, keywords, list, pattern, sentences, tokens};

/// The longest fact, in bytes.
pub(crate) const MAX_FACT_BYTES: usize = 500;
/// A longer message is mostly pasted, so only its start is read.
const MAX_READ_BYTES: usize = 4_000;

/// A fact in the user's words, with what it claims.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Statement {
    /// Empty where it only takes a fact back.
    pub(crate) text: String,
    pub(crate) claim: Claim,
}

static QUOTED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?s)```.*?(?:```|$)|(?m:^\s*>[^\n]*)|`[^`]*`|"[^"]*"|“[^”]*”|«[^»]*»|(?:^|[\s:(])['‘].*?['’](?:$|[\s.,;:!?)])"#,
    )
});
static REMEMBER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?isx) ^(?:(?:please|ok|okay|also|and|oh|hey|ember|just|can\ you|could\ you|will\ you|would\ you|i\ (?:want|need)\ you\ to|i'd\ like\ you\ to)[,\s]+)*
          (?:remember|memori[sz]e|(?:keep|bear)\ in\ mind|(?:don'?t|do\ not|never)\ forget|for\ future\ reference)
          (?:\ (?:this|that)(?:\ about\ me|\ for\ me|\ for\ later)?)? [:,\s]+ (.+)",
    )
});
static REQUEST: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) \b(?:(?:please|so|and|just|can\ you|could\ you|you\ should|i\ (?:want|need)\ you\ to)\ )*
          (?:remember|memori[sz]e|(?:don'?t|do\ not)\ forget|(?:make|take)\ a\ (?:mental\ )?note|note|know|(?:keep|bear)\ (?:that\ |this\ )?in\ mind|(?:save|store|add|commit)\ (?:that\ |this\ |it\ )?(?:to|in)\ (?:your\ )?memory)
          (?:\ (?:of\ )?(?:that|this|it)\b)?(?:\ (?:about\ me|for\ me|for\ later|for\ next\ time|ok|okay))?[?:]?",
    )
});
static JOINT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)(?:[,;:]\s+|\s+[-–]+\s+|\s*[—()]\s*|\.{3}\s*)(?:(?:and|but|so|because|since|though|although)\s+)?|\s+(?:and|but|so|because|since|though|although)\s+",
    )
});
static SUBJECT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\b(?:i|im|ive|we|my|our)\b"));
static REMINDING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\b(?:(?:as|like) i(?:'ve| have)? (?:said|mentioned|told you)(?: before| earlier)?|i (?:already )?told you(?: that)?|did i (?:mention|tell you)(?: that)?|i (?:forgot to|should) (?:mention|say)(?: that)?|i (?:just )?found out(?: that)?|i meant?(?: to say)?)\b,?",
    )
});
static TAIL: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)(?:,?\s+{tail})*[\s.,!?;:\p{So}\x{fe0f}]*$"));
static CALL_ME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?i:(?:please |just |you can |people |everyone |friends |my friends )?calls? me|i'm|i am) (\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)?)$",
    )
});
/// Statements that don't start with their subject, each with the usual way to say it.
static TURNED: LazyLock<[(Regex, &str); 7]> = LazyLock::new(|| {
    [
        (
            pattern(r"(?i)^((?:\S+ ){1,4}?)(is|are) my ((?:favou?rite|hometown|dentist|doctor|birthday|hobby)\b.*)"),
            "My $3 $2 $1",
        ),
        (
            pattern(r"(?i)^((?:\S+ ){1,2}?)(?:gives? me (?:hives|a rash|migraines)|makes? me (?:ill|break out))\b.*"),
            "I can't eat $1",
        ),
        (pattern(r"(?i)^({consumable}|\S+ foods?) (?:doesn't|does not|don't|do not) agree with me$"), "I can't eat $1"),
        (pattern(r"(?i)^((?:\S+ ){1,2}?)tastes? (?:like soap|awful|horrible|disgusting) to me$"), "I dislike $1"),
        (pattern(r"(?i)^no more ({consumable})(?: for me)?$"), "I quit $1"),
        (pattern(r"^(?i:home is (?:now )?(?:in )?)(\p{Lu}.*)"), "I live in $1"),
        (pattern(r"(?i)^({diet}|{occupation}|coeliac|celiac|diabetic) here$"), "I'm a $1"),
    ]
});
static JOINED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?i:I(?:'m| am)(?: now)? (?:at|with)|I(?:'ve| have)?(?: just)? joined) (\p{Lu}.*)"));
static SETTLED: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?i:(?:I'm|I am|we're|we are)(?: now)? in) (\p{Lu}.*)"));
static PARTED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)^((?:my )?\w+) and I(?:'ve| have)?(?: just)? (?:broke|broken|split) up\b"));
static ALLERGENS: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)^(.* allergic to )(?:both )?(.+)$"));
static EVENTFUL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)[?!]|\b(?:just|got|new|now|today|finally|lost|quit|left|moved|started|stopped|anymore|longer|unemployed|homeless)\b",
    )
});
static COMMA_OR_AND: LazyLock<Regex> = LazyLock::new(|| pattern(r",? (?:and|or) |, "));

/// Whether a message holds nothing but everyday facts, such as a home or a diet: no request, and no news.
pub(crate) fn only_informs(message: &str) -> bool {
    const EVERYDAY: [&str; 11] =
        ["age", "allergy", "car", "consume", "diet", "employer", "home", "job", "name", "origin", "work"];
    let is_everyday = |clause: &String| Claim::parse(clause).is_some_and(|claim| EVERYDAY.contains(&&*claim.family));
    message.len() <= MAX_FACT_BYTES
        && !EVENTFUL.is_match(message)
        && sentences(message).into_iter().all(|sentence| clauses(sentence).iter().all(is_everyday))
        && !statements(message).is_empty()
}

/// The lasting facts that a message states.
pub(crate) fn statements(message: &str) -> Vec<Statement> {
    let message = without_quotations(&secrets::conceal(head(message, MAX_READ_BYTES)));
    let mut found = Vec::new();
    for sentence in sentences(&message) {
        let words = tokens(sentence);
        if list("jest").is_in(&words) {
            found.clear();
            continue;
        }
        let asks_for_fiction = list("ask").opens(&words) && list("fiction").is_in(&words);
        let introduces_text = sentence.ends_with(':') && !words.iter().any(|word| word == "me" || word == "myself");
        if list("pretence").is_in(&words) || list("quoting").is_in(&words) || asks_for_fiction || introduces_text {
            // What came before the request may be in earnest: "I'm a nurse, so write a poem about night shifts".
            let earnest = clauses(sentence).into_iter().take_while(|clause| Claim::parse(clause).is_some());
            let frames = |clause: &String| ["pretence", "quoting"].iter().any(|name| list(name).is_in(&tokens(clause)));
            found.extend(earnest.take_while(|clause| !frames(clause)).flat_map(|clause| of_clause(&clause)));
            break;
        }
        if sentence.contains(REDACTED) {
            continue;
        }
        match asked_to_remember(sentence) {
            Some(text) => found.extend(asked_statements(&text)),
            None => found.extend(of_sentence(sentence)),
        }
    }
    found
}

/// What a request such as "Remember that …" asks to keep.
pub(crate) fn asked_to_remember(request: &str) -> Option<String> {
    let request = request.trim().replace('’', "'");
    let text = REMEMBER.captures(&request)?.get(1)?.as_str();
    let words = tokens(text);
    // "Remember to call" is a reminder, and "Remember when we …?" is a question.
    let is_other = matches!(words.first()?.as_str(), "to" | "when" | "what" | "how" | "where" | "who" | "why" | "me");
    let is_question = request.ends_with('?') && !list("ask").opens(&tokens(&request));
    (has_substance(text) && !is_other && !is_question).then(|| tidy(text))
}

/// What is left of a text without a request to remember it, as in "I'm left-handed, please remember that".
pub(crate) fn beside_request(text: &str) -> Option<String> {
    let text = text.replace('’', "'");
    let rest = tidy(REQUEST.replace_all(&text, " ").trim_start_matches([' ', ',', ':', '.']));
    has_substance(&rest).then_some(rest)
}

fn has_substance(text: &str) -> bool {
    keywords(text).iter().any(|word| !list("meta").has(word))
}

/// The facts in a text that the user asked Ember to keep: all of it, split where every part stands by itself.
pub(crate) fn asked_statements(text: &str) -> Vec<Statement> {
    let parts: Vec<String> = sentences(text).into_iter().flat_map(clauses).collect();
    let mut found: Vec<Statement> = if parts.iter().all(|part| Claim::parse(part).is_some()) {
        parts.iter().flat_map(|part| of_clause(part)).collect()
    } else {
        let text = tidy(text);
        vec![Statement { claim: Claim::of(&text), text }]
    };
    found.retain(|statement| !statement.text.is_empty() && statement.text.len() <= MAX_FACT_BYTES);
    for statement in &mut found {
        (statement.claim.lasting, statement.claim.weak) = (true, false);
    }
    found
}

/// Whether a game of make-believe is on after the user's `messages`, oldest first.
pub(crate) fn is_playing<'a>(messages: impl Iterator<Item = &'a str>) -> bool {
    messages.fold(false, |playing, message| {
        let words = tokens(head(message, MAX_READ_BYTES));
        !list("game_over").is_in(&words) && (playing || list("game").is_in(&words))
    })
}

/// Takes out code and quotations, but for a quoted name or title.
fn without_quotations(message: &str) -> String {
    let kept = QUOTED.replace_all(message, |quote: &regex::Captures| {
        let is_name = quote[0].split_whitespace().count() <= 5 && !SUBJECT.is_match(&quote[0]);
        if is_name { quote[0].to_owned() } else { " that; ".to_owned() }
    });
    kept.replace('’', "'")
}

fn of_sentence(sentence: &str) -> Vec<Statement> {
    let is_question = sentence.trim_end_matches('!').ends_with('?') && !sentence.to_lowercase().starts_with("did i ");
    let sentence = REMINDING.replace_all(sentence, "");
    let sentence = PARTED.replace(&sentence, "I broke up with $1");
    let mut clauses = clauses(sentence.trim());
    // A question's last clause is the question, unless an earlier one was: "What can I cook, given I'm vegan?"
    if is_question && !clauses.iter().any(|clause| list("ask").opens(&tokens(clause))) {
        clauses.pop();
    }
    let speaks_of_work = tokens(&sentence).iter().any(|word| matches!(&**word, "job" | "jobs" | "quit" | "left"));
    let speaks_of_moving = tokens(&sentence).iter().any(|word| matches!(&**word, "moved" | "relocated"));
    let mut found = Vec::new();
    for clause in &clauses {
        let words = tokens(clause);
        // "May" is a month too, and only the verb comes straight after the subject.
        let hedges = |(at, word): (usize, &String)| list("hedge").has(word) && (word != "may" || at < 2);
        if words.iter().enumerate().any(hedges) || list("report").is_in(&words) {
            if matches!(words[0].as_str(), "if" | "unless") {
                found.clear();
            }
            // A polite request hedges nothing: "Could you find a hotel, I'm vegan".
            if words.get(1).is_none_or(|word| word != "you") && !words.contains(&"like".to_owned()) {
                break;
            }
        } else if let Some(denied) = clause.strip_prefix("Not ").filter(|_| !found.is_empty()) {
            found.insert(0, Statement { text: String::new(), claim: Claim::denial(denied) });
        } else if words.first().is_some_and(|word| list("ask").has(word)) && sentence.contains(':') && !is_question {
            // "Make this sound better: I am a hard worker."
            break;
        } else if let Some(claim) = new_employer(clause).filter(|_| speaks_of_work) {
            found.push(Statement { text: clause.clone(), claim });
        } else if let Some(claim) = new_home(clause).filter(|_| speaks_of_moving) {
            found.push(Statement { text: clause.clone(), claim });
        } else {
            found.extend(of_clause(clause));
        }
    }
    found
}

/// "I'm at Hooli now", which names an employer only where work is the subject.
fn new_employer(clause: &str) -> Option<Claim> {
    Claim::parse(&format!("I work at {}", &JOINED.captures(clause)?[1]))
}

/// "I'm in Graz now", which names a home only where a move is the subject.
fn new_home(clause: &str) -> Option<Claim> {
    Claim::parse(&format!("I live in {}", &SETTLED.captures(clause)?[1]))
}

fn of_clause(clause: &str) -> Vec<Statement> {
    if clause.len() > MAX_FACT_BYTES {
        return Vec::new();
    }
    let statement = |text: String| Some(Statement { claim: Claim::parse(&text)?, text });
    // One fact for each allergen, so that outgrowing one leaves the others.
    if let Some(parts) = ALLERGENS.captures(clause) {
        let allergens: Vec<&str> = COMMA_OR_AND.split(&parts[2]).collect();
        if allergens.iter().all(|allergen| allergen.split(' ').count() <= 3) {
            return allergens.iter().filter_map(|allergen| statement(format!("{}{allergen}", &parts[1]))).collect();
        }
    }
    let named = || {
        let name = CALL_ME.captures(clause)?.get(1)?.as_str();
        let is_word =
            |word: &String| ["passing", "time", "stop", "glad", "low", "tense"].iter().any(|l| list(l).has(word));
        let claim = Claim::parse(&format!("My name is {name}")).filter(|_| !tokens(name).iter().any(is_word))?;
        Some(Statement { text: clause.to_owned(), claim })
    };
    let turned = || {
        let (form, usual) = TURNED.iter().find(|(form, _)| form.is_match(clause))?;
        let claim = Claim::parse(&form.replace(clause, *usual)).filter(|_| !list("ask").opens(&tokens(clause)))?;
        Some(Statement { text: clause.to_owned(), claim })
    };
    statement(clause.to_owned()).or_else(named).or_else(turned).into_iter().collect()
}

/// The claim of a stored fact.
pub(crate) fn claim_of(text: &str) -> Claim {
    match <[Statement; 1]>::try_from(of_clause(text)) {
        Ok([statement]) => statement.claim,
        Err(_) => new_employer(text).or_else(|| new_home(text)).unwrap_or_else(|| Claim::of(text)),
    }
}

/// Splits a sentence where a new clause starts, and gives each its subject back.
fn clauses(sentence: &str) -> Vec<String> {
    let is_filler = |clause: &String| tokens(clause).iter().all(|word| list("lead").has(word));
    let mut clauses: Vec<String> = Vec::new();
    let (mut start, mut joint) = (0, "");
    let joints = JOINT.find_iter(sentence).map(|found| (found.start(), found.end()));
    for (end, next) in joints.chain([(sentence.len(), sentence.len())]) {
        let piece = &sentence[start..end];
        match (new_clause(piece, clauses.last().map(String::as_str)), clauses.last_mut()) {
            (Some(clause), _) => clauses.push(clause),
            (None, Some(last))
                if !is_filler(last) && !matches!(joint.trim_matches([',', ' ']), "so" | "but" | "because") =>
            {
                last.extend([joint, piece]);
            }
            (None, _) => clauses.push(piece.to_owned()),
        }
        (start, joint) = (next, &sentence[end..next]);
    }
    clauses.iter().map(|clause| tidy(clause)).filter(|clause| !is_filler(clause)).collect()
}

/// `piece` as a clause of its own, unless it only goes on from the `previous` one.
fn new_clause(piece: &str, previous: Option<&str>) -> Option<String> {
    let words = tokens(piece);
    if let Some(subject) = SUBJECT.find(piece) {
        let (before, clause) = piece.split_at(subject.start());
        let lead = tokens(before);
        if lead.iter().all(|word| list("lead").has(word)) {
            // "My wife and I live in Oslo" is one clause.
            let is_joint_subject = previous.map(tokens).is_some_and(|last| last.len() == 2 && last[0] == "my");
            return Some(if is_joint_subject && words[lead.len()] == "i" && !clause.contains('\'') {
                format!("We{}", &clause[1..]).replacen("We am ", "We are ", 1)
            } else {
                clause.to_owned()
            });
        }
        if lead.iter().all(|word| list("time").has(word) || matches!(&**word, "on" | "at" | "the" | "a" | "in")) {
            return Some(format!("{} {}", tidy(clause), before.trim().to_lowercase()));
        }
    }
    let first = words.iter().find(|word| !list("degree").has(word) || list("verb").has(word))?;
    let as_a = piece.get(..5).is_some_and(|start| matches!(&*start.to_lowercase(), "as a " | "as an"));
    if as_a && previous.is_none() {
        return Some(format!("I'm {}", &piece[3..]));
    }
    let stands = |clause: String| Claim::parse(&clause).map(|_| clause);
    let Some(previous) = previous else {
        // People leave the subject out, where that can't be taken for an order: "Just moved to Lyon".
        let subject = match first.as_str() {
            "moved" | "adopted" | "grew" => "I",
            "can" if words.get(1).is_some_and(|word| word == "not") => "I",
            "been" => "I've",
            "allergic" => "I'm",
            _ => return None,
        };
        let (initial, rest) = piece.split_at_checked(1)?;
        return stands(format!("{subject} {}{rest}", initial.to_lowercase()));
    };
    let before = tokens(previous);
    let speaks_of_self = before.first().is_some_and(|word| word == "i" || word == "we");
    if speaks_of_self && list("verb").has(first) && words.get(1).is_none_or(|word| word != "you" && word != "i") {
        return stands(format!("{} {piece}", capitalized(&before[0]))).or_else(|| Some(piece.to_owned()));
    }
    if before.get(..2).is_some_and(|start| start == ["i", "am"]) && !previous.contains("allergic to") {
        let adds_state = stands(format!("I'm {piece}")).filter(|_| !piece.starts_with(char::is_uppercase));
        if adds_state.is_some() {
            return adds_state;
        }
    }
    let is_aside =
        list("tail").opens(&words) || words[0] == "not" || SUBJECT.find(piece).is_some_and(|at| at.as_str() == "I");
    (list("ask").opens(&words) || is_aside).then(|| piece.to_owned())
}

/// A clause as a fact reads: on one line, with a capital, and without closing marks or asides.
fn tidy(clause: &str) -> String {
    let line = clause.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut text = capitalized(&TAIL.replace(&line, ""));
    if text.matches('(').count() > text.matches(')').count() {
        text.push(')');
    }
    text
}
