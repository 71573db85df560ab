//! What a scripted model answers when a background agent asks.

use ember_models::Request;

/// Whether a request is a background agent's.
pub(crate) fn is_thought(request: &Request) -> bool {
    ember_mind::fixed_prompts().iter().any(|fixed| request.messages.starts_with(fixed))
}

/// The answer in `thoughts.txt`, or else "none".
pub(crate) fn from_table(request: &Request) -> String {
    let (prompt, question) = (request.messages[0].text(), request.messages.last().unwrap().text().replace('\n', " / "));
    let mut is_its_section = false;
    for line in include_str!("thoughts.txt").lines() {
        match line.split_once(" => ") {
            Some((asked, answer)) if is_its_section && asked == question => return answer.replace(" / ", "\n"),
            Some(_) => {}
            None => {
                is_its_section =
                    line.strip_prefix('[').is_some_and(|line| prompt.starts_with(line.trim_end_matches(']')))
            }
        }
    }
    "none".into()
}
