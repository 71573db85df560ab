//! The scheduler, with a model whose next token is a hash of what its pages hold.

use std::sync::mpsc::{self, Receiver, Sender};

use proptest::prelude::*;

use super::random_model::Family;
use super::{answer, question, seeded};
use crate::model::{Model, PAGE, Segment};
use crate::schedule::{Order, Room, Scheduler};
use crate::{Cancel, Engine, Error, Event, Finish, Options, Priority, Request, Result};

/// A prompt that holds this makes the model panic.
const POISON: u32 = 0;
/// So few that a guess at the next ones is often right, and often wrong.
const LETTERS: u32 = 3;

/// The first token and the length of each segment of a pass.
type Pass = Vec<(u32, usize)>;

struct Hashing {
    slots: Vec<u32>,
    passes: Sender<Pass>,
    /// Each pass waits for a signal here, until the sender is dropped.
    gate: Receiver<()>,
}

fn next_letter(tokens: &[u32]) -> u32 {
    u32::from(b'a') + tokens.iter().fold(0, |hash, token| (hash * 31 + token) % 1_000_003) % LETTERS
}

impl Model for Hashing {
    fn forward(&mut self, batch: &[Segment], _: Option<&[u32]>, abandon: &dyn Fn() -> bool) -> Result<Vec<Vec<f32>>> {
        let slot = |segment: &Segment, position: usize| segment.pages[position / PAGE] * PAGE + position % PAGE;
        for segment in batch {
            assert!(!segment.tokens.contains(&POISON));
            (segment.start..).zip(segment.tokens).for_each(|(at, token)| self.slots[slot(segment, at)] = *token);
        }
        let pass = batch.iter().map(|segment| (self.slots[slot(segment, 0)], segment.tokens.len()));
        let _ = self.passes.send(pass.collect());
        let _ = self.gate.recv();
        if abandon() {
            return Err(Error::Cancelled);
        }
        let logits = |(segment, end): (&Segment, usize)| {
            let letter = next_letter(&(0..end).map(|at| self.slots[slot(segment, at)]).collect::<Vec<_>>());
            (0..300).map(|token| if token == letter { 50.0 } else { 0.0 }).collect()
        };
        let ends = batch.iter().flat_map(|one| (one.end() + 1 - one.outputs..=one.end()).map(move |end| (one, end)));
        Ok(ends.map(logits).collect())
    }

    fn copy_page(&mut self, from: usize, to: usize) -> Result<()> {
        self.slots.copy_within(from * PAGE..(from + 1) * PAGE, to * PAGE);
        Ok(())
    }

    fn export_page(&self, page: usize, tokens: usize) -> Result<Vec<u8>> {
        let mut slots = self.slots[page * PAGE..][..tokens].to_vec();
        slots.resize(PAGE, 0);
        Ok(bytemuck::cast_slice(&slots).to_vec())
    }

    fn import_page(&mut self, page: usize, bytes: &[u8]) -> Result<()> {
        bytemuck::cast_slice_mut(&mut self.slots[page * PAGE..][..PAGE]).copy_from_slice(bytes);
        Ok(())
    }
}

fn scheduler(pages: usize) -> (Sender<()>, Receiver<Pass>, Scheduler) {
    let ((release, gate), (passes, seen)) = (mpsc::channel(), mpsc::channel());
    let (model, room) =
        (Hashing { slots: vec![0; pages * PAGE], passes, gate }, Room { all: pages, usual: 12, spare: 1 });
    (release, seen, Scheduler::start(Box::new(model), room, 9.0).unwrap())
}

/// Lends its vocabulary to the replies.
fn engine() -> Engine {
    let folder = tempfile::tempdir().unwrap();
    Engine::load(&Family::SmolLm.model(folder.path()), Options::default(), &Cancel::new()).unwrap()
}

fn order(engine: &Engine, prompt: Vec<u32>, tokens: usize, priority: Priority) -> (Order, Receiver<Event>) {
    let (sender, events) = mpsc::channel();
    let goal = engine.goal(&prompt, Request { drafts: tokens > 5, ..question("", tokens) }).unwrap();
    (
        Order {
            prompt,
            fixed: None,
            goal,
            priority,
            cancel: Cancel::new(),
            sink: Box::new(move |event| drop(sender.send(event))),
        },
        events,
    )
}

#[test]
fn guessing_sharing_evicting_and_preempting_never_change_a_reply() {
    let engine = engine();
    let priority = prop::sample::select(vec![Priority::Chat, Priority::Task, Priority::Background]);
    let request = (1..3u32, 1..90u32, prop::collection::vec(1..4u32, 0..20), 0..18usize, priority, 0..4usize);
    proptest!(seeded(150), |(requests in prop::collection::vec(request, 1..24), pages in 9..30usize)| {
        let (release, _, scheduler) = scheduler(pages);
        let mut expected = Vec::new();
        for (stem, length, tail, tokens, priority, passes) in requests {
            let mut all: Vec<u32> = (stem..stem + length).chain(tail).collect();
            let (order, events) = order(&engine, all.clone(), tokens, priority);
            scheduler.submit([order]);
            (0..passes).for_each(|_| release.send(()).unwrap());
            std::thread::yield_now();
            let write = |_| {
                all.push(next_letter(&all));
                char::from(all[all.len() - 1] as u8)
            };
            expected.push(((0..tokens).map(write).collect::<String>(), events));
        }
        drop(release);
        for (text, events) in expected {
            prop_assert_eq!(answer(&events).unwrap().text, text);
        }
    });
}

#[test]
fn siblings_read_their_common_start_once_and_write_together() {
    let (engine, (_, passes, scheduler)) = (engine(), scheduler(40));
    let sibling = |own| order(&engine, (1..=134).chain([own; 10]).collect(), 3, Priority::Task);
    let (orders, events): (Vec<_>, Vec<_>) = [201, 202, 203].map(sibling).into_iter().unzip();
    scheduler.submit(orders);
    let cached: Vec<_> = events.iter().map(|events| answer(events).unwrap().usage.cached_tokens).collect();
    assert_eq!(cached, [0, 134, 134]);
    let lengths: Vec<Vec<_>> = passes.try_iter().map(|pass| pass.iter().map(|(_, length)| *length).collect()).collect();
    assert_eq!(lengths, [vec![128], vec![16], vec![1, 10, 10], vec![1, 1, 1], vec![1, 1]]);
}

#[test]
fn chat_interrupts_a_pass_and_background_work_comes_last() {
    let (engine, (release, passes, scheduler)) = (engine(), scheduler(40));
    let (background, finished) = order(&engine, vec![3; 134], 1, Priority::Background);
    scheduler.submit([background]);
    let interrupted = passes.recv().unwrap();
    scheduler
        .submit([(2, Priority::Task), (1, Priority::Chat)].map(|(id, rank)| order(&engine, vec![id; 5], 2, rank).0));
    drop(release);
    assert_eq!(answer(&finished).unwrap().reason, Finish::Length);
    assert_eq!(interrupted, [(3, 128)]);
    assert_eq!(passes.try_iter().collect::<Vec<_>>(), [[(1, 5)], [(1, 1)], [(2, 5)], [(2, 1)], [(3, 128)], [(3, 6)]]);
}

#[test]
fn background_work_waits_for_the_chat_on_another_model() {
    let (engine, (release, own_passes, own), (_, other_passes, other)) = (engine(), scheduler(40), scheduler(40));
    own.submit([order(&engine, vec![1], 1, Priority::Chat).0]);
    own_passes.recv().unwrap();
    let (background, finished) = order(&engine, vec![3], 1, Priority::Background);
    other.submit([background]);
    // One that leaves while it waits is let go at once.
    let (leaving, done) = order(&engine, vec![2], 1, Priority::Background);
    leaving.cancel.cancel();
    other.submit([leaving]);
    assert_eq!(answer(&done).unwrap().reason, Finish::Cancelled);
    std::thread::sleep(std::time::Duration::from_millis(50));
    assert_eq!(other_passes.try_iter().count(), 0);
    drop(release);
    assert_eq!(answer(&finished).unwrap().reason, Finish::Length);
}

#[test]
fn a_stop_ends_reading_within_the_pass() {
    let (engine, (release, passes, scheduler)) = (engine(), scheduler(40));
    let (order, events) = order(&engine, vec![1; 400], 5, Priority::Chat);
    let cancel = order.cancel.clone();
    scheduler.submit([order]);
    passes.recv().unwrap();
    cancel.cancel();
    drop(release);
    let events: Vec<_> = events.iter().collect();
    assert!(matches!(events[..], [Event::Started, Event::Finished { reason: Finish::Cancelled, .. }]), "{events:?}");
    assert_eq!(passes.try_iter().count(), 0);
}

#[test]
fn a_panic_fails_its_request_and_spares_the_next() {
    let (engine, (_, _, scheduler)) = (engine(), scheduler(8));
    let (bad, failed) = order(&engine, vec![POISON], 1, Priority::Chat);
    let (mut rude, _) = order(&engine, vec![2], 1, Priority::Task);
    rude.sink = Box::new(|_| panic!("a caller's fault"));
    let (good, finished) = order(&engine, vec![1], 4, Priority::Task);
    scheduler.submit([bad, rude, good]);
    assert!(matches!(answer(&failed), Err(Error::Compute(_))));
    assert_eq!(answer(&finished).unwrap().text.len(), 4);
}
