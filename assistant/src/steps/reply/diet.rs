//! Keeps a suggestion within the user's diet. Told "I'm vegetarian", a small model still offers chicken at times.

use ember_protocol::Fact;

use crate::pattern::pattern;

const MEAT: &str =
    "chicken beef pork bacon ham lamb turkey steak sausage sausages duck veal chorizo pepperoni meatballs";
const FISH: &str = "fish salmon tuna shrimp prawns cod anchovies crab lobster seafood";

/// The words that a reply must not use: what the facts rule out, where the request asks for a suggestion and
/// names none of it.
pub(super) fn forbidden_words(facts: &[Fact], request: &str) -> Vec<String> {
    ruled_out(facts.iter().map(|fact| fact.text.as_str()), request)
}

fn ruled_out<'a>(facts: impl Iterator<Item = &'a str>, request: &str) -> Vec<String> {
    let diet =
        pattern!(r"(?i)^I(?:'m| am|'ve been| have been) (?:an? |strictly |now )?(?:(vegetarian|vegan)|pescatarian)\b");
    let suggests =
        pattern!(r"(?i)\b(?:ideas?|suggest\w*|recommend\w*|recipes?|should I|can I (?:make|cook|eat|have))\b");
    let lists = facts.filter_map(|fact| diet.captures(fact)).flat_map(|diet| [MEAT, diet.get(1).map_or("", |_| FISH)]);
    let words: Vec<String> = lists.flat_map(str::split_whitespace).map(str::to_owned).collect();
    let request = request.to_lowercase();
    let names_one =
        request.split(|c: char| !c.is_alphabetic()).any(|said| said == "meat" || words.iter().any(|word| word == said));
    if suggests.is_match(&request) && !names_one { words } else { Vec::new() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_users_own_diet_rules_things_out() {
        for (fact, request, chicken, salmon) in [
            ("I'm vegetarian", "Any ideas for supper?", true, true),
            ("I am a pescatarian", "Suggest a lunch", true, false),
            ("My son is vegan", "Suggest a lunch", false, false),
            ("I'm vegan", "Suggest a chicken dish for my guests", false, false),
            ("I'm vegan", "Which foods have vitamin B12?", false, false),
        ] {
            let words = ruled_out([fact].into_iter(), request);
            assert_eq!(
                ["chicken", "salmon"].map(|word| words.contains(&word.into())),
                [chicken, salmon],
                "{fact}: {request}"
            );
        }
    }
}
