use proptest::prelude::*;

use super::*;
use crate::table::check;

#[test]
fn words_are_folded_and_split() {
    assert_eq!(split("Don’t buy l'Œuf, Straße-7!").join(" "), "don't buy l oeuf strasse 7");
    assert_eq!(stems("die Tomaten"), stems("une tomate"));
    assert_eq!(stems("du thé").len(), 1);
}

#[test]
fn things_are_found_by_their_names() {
    let things = ["Pay the gas bill", "Zahnarzt", "Call Mia", "Call Tom", "Œufs", "Réunion d'équipe", "Dentist"];
    let cases = "
        the gas bill | Pay the gas bill
        pay the water bill | none
        meinen Zahnarzttermin | Zahnarzt
        call Mia | Call Mia
        les oeufs | Œufs
        la reunion de l'equipe | Réunion d'équipe
        my dentsit appointment | Dentist
        all but the dentist | none";
    check(cases, |query| {
        let found = matching(query, things.into(), |thing| (*thing).to_owned());
        if found.is_empty() { "none".to_owned() } else { found.join(", ") }
    });
}

#[test]
fn lines_are_picked_by_their_numbers() {
    let cases = "
        1, 3 | 1 3
        3 and 1, please | 1 3
        Yes, only 2. | 2
        ja, 1 und 3-5 | 1 3 4 5
        2,2 & 4 | 2 4
        seulement 1 et 2 | 1 2
        yes | none
        not 2 | none
        1, 6 | none
        0 | none
        4-2 | none
        1.30 | none
        2? | none
        make it 3 | none";
    check(cases, |text| match picks(text, 5) {
        Some(picked) => picked.iter().map(|index| (index + 1).to_string()).collect::<Vec<_>>().join(" "),
        None => "none".to_owned(),
    });
    for text in ["sure, but not the fair", "just the play", "the first two", "alle außer dem Chor"] {
        assert!(singles_out(text), "{text}");
    }
    assert!(!singles_out("lovely, put them all in"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn the_numbers_that_ticks_send_pick_those_lines(ticked in prop::collection::btree_set(0..40_usize, 1..40)) {
        let message = ticked.iter().map(|index| (index + 1).to_string()).collect::<Vec<_>>().join(", ");
        prop_assert_eq!(picks(&message, 40), Some(Vec::from_iter(ticked)));
    }
}

#[test]
fn short_answers() {
    let cases = "
        Yes please! | yes
        ja, mach das | yes
        d'accord, merci | yes
        sí | yes
        no thanks | no
        lieber nicht | no
        claro que no | no
        não, obrigado | no
        yes, but at 5 | other
        no, Friday | other
        thanks | other
        that one | pointer
        le rendez-vous | pointer
        the second one | 1
        2 | 1
        number one | 0
        3rd | 2
        den zweiten Termin | 1
        le dernier | 2
        la primera | 0
        the fourth | other";
    check(cases, |text| match ordinal(text, 3) {
        Some(index) => index.to_string(),
        None if is_yes(text) => "yes".to_owned(),
        None if is_no(text) => "no".to_owned(),
        None if is_pointer(text) => "pointer".to_owned(),
        None => "other".to_owned(),
    });
}

#[test]
fn courtesies_go_and_the_request_stays() {
    let cases = r#"
        Hey Ember, could you add milk, please? Thanks! | add milk
        please add "milk" | add "milk"
        remind me to say thank you | remind me to say thank you
        no, make it 5 instead | no, make it 5 instead
        Peux-tu ajouter du lait, s'il te plaît ? | ajouter du lait
        ¿Puedes poner leche, por favor? | poner leche
        thanks | thanks"#;
    check(cases, |text| without_courtesy(text).to_owned());
}

#[test]
fn all_is_told_from_the_rest() {
    assert!(is_all("lösche alle Termine") && !is_all("the ball"));
    assert_eq!(without_all("both dentist reminders"), "dentist reminders");
}

#[test]
fn numbers_are_written_in_digits() {
    let cases = "
        twenty-one times two hundred and five | 21 times 205
        it is due once | it is due once
        was ist fünfundzwanzig mal drei | was ist 25 mal 3
        combien font quatre-vingt-dix-sept et vingt et un | combien font 97 et 21
        cuánto es treinta y dos por once | cuánto es 32 por 11
        quanto fa ventotto per due | quanto fa 28 per 2";
    check(cases, in_digits);
    assert_eq!(["Twenty-one", "300", "twenty-page"].map(english_number), [Some(21), Some(300), None]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_taken_apart_whole(text in "(please|thanks|could you|all|no|ja|two|l'|İ|ß|é|\u{301}|’| |,|\\PC){0,12}") {
        prop_assert!(text.contains(without_courtesy(&text)));
        prop_assert_eq!(split(&text).len(), spans(&text).len());
        prop_assert!(without_all(&text).len() <= text.len());
        prop_assert!(!(is_yes(&text) && is_no(&text)));
        prop_assert!(ordinal(&in_digits(&text), 3).is_none_or(|index| index < 3));
    }
}
