//! Messages between a run's coordinator and its workers: direct, broadcast and by topic.
//!
//! Taking a message from a mailbox acknowledges it. One that is not acknowledged is sent again after a growing pause,
//! and its receiver still sees it once.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use ember_protocol::{Error, Result, RunId, StepId};
use ember_state::steps::Claim;
use futures::future::join_all;
use parking_lot::Mutex;
use tokio::sync::{Notify, mpsc};

const FIRST_PAUSE: Duration = Duration::from_millis(50);
const TRIES: u32 = 9;

/// Who a message is for.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Address {
    Coordinator,
    Worker(StepId),
}

/// What a mailbox can subscribe to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Topic {
    Progress,
}

/// A message. It names its run and step, so that a late one cannot land in the wrong place.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Message {
    Assign(Claim),
    /// To all workers: the run is ending.
    Cancel(RunId),
    /// This claim is void. A worker with a later claim of the same step carries on.
    Revoke(Claim),
    /// A worker has written a step's start or end to the store.
    Progress(Claim),
}

struct Envelope {
    number: u64,
    message: Message,
    acknowledge: Arc<Notify>,
}

struct Member {
    sender: mpsc::UnboundedSender<Envelope>,
    topics: Vec<Topic>,
}

/// One run's bus.
#[derive(Clone, Default)]
pub(super) struct Bus {
    members: Arc<Mutex<HashMap<Address, Member>>>,
    sent: Arc<AtomicU64>,
}

/// Where one member's messages arrive.
pub(super) struct Mailbox {
    receiver: mpsc::UnboundedReceiver<Envelope>,
    seen: HashSet<u64>,
}

impl Bus {
    /// Opens a mailbox at an address, in place of any earlier one.
    pub fn join(&self, address: Address, topics: &[Topic]) -> Mailbox {
        let (sender, receiver) = mpsc::unbounded_channel();
        let mut members = self.members.lock();
        members.retain(|_, member| !member.sender.is_closed());
        members.insert(address, Member { sender, topics: topics.to_vec() });
        Mailbox { receiver, seen: HashSet::new() }
    }

    /// Sends to one member, and waits for its acknowledgement.
    pub async fn send(&self, to: &Address, message: Message) -> Result<()> {
        let silent = || Error::failed("An agent did not answer.");
        let sender = self.members.lock().get(to).map(|member| member.sender.clone()).ok_or_else(silent)?;
        let (number, acknowledge) = (self.sent.fetch_add(1, Ordering::Relaxed), Arc::new(Notify::new()));
        for tries in 0..TRIES {
            // A closed mailbox is noticed below, after any acknowledgement that it gave first.
            let _ = sender.send(Envelope { number, message: message.clone(), acknowledge: acknowledge.clone() });
            tokio::select! {
                biased;
                () = acknowledge.notified() => return Ok(()),
                () = sender.closed() => break,
                () = tokio::time::sleep(FIRST_PAUSE * 2_u32.pow(tries)) => {}
            }
        }
        Err(silent())
    }

    /// Sends to every worker, and returns how many acknowledged.
    pub async fn broadcast(&self, message: Message) -> usize {
        self.send_to_all(|address, _| *address != Address::Coordinator, message).await
    }

    /// Sends to a topic's subscribers, and returns how many acknowledged.
    pub async fn publish(&self, topic: Topic, message: Message) -> usize {
        self.send_to_all(|_, member| member.topics.contains(&topic), message).await
    }

    async fn send_to_all(&self, wanted: impl Fn(&Address, &Member) -> bool, message: Message) -> usize {
        let addresses: Vec<Address> =
            self.members.lock().iter().filter(|(to, member)| wanted(to, member)).map(|(to, _)| to.clone()).collect();
        join_all(addresses.iter().map(|to| self.send(to, message.clone()))).await.iter().flatten().count()
    }
}

impl Mailbox {
    /// Takes and acknowledges the next message. There is none once another mailbox has the address.
    pub async fn receive(&mut self) -> Option<Message> {
        loop {
            let envelope = self.receiver.recv().await?;
            envelope.acknowledge.notify_one();
            if self.seen.insert(envelope.number) {
                return Some(envelope.message);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cancel(run: &str) -> Message {
        Message::Cancel(run.into())
    }

    #[tokio::test]
    async fn a_slow_receiver_is_sent_it_again_and_sees_it_once() {
        let bus = Bus::default();
        let mut mailbox = bus.join(Address::Coordinator, &[]);
        let sending = async {
            bus.send(&Address::Coordinator, cancel("first")).await.unwrap();
            bus.send(&Address::Coordinator, cancel("second")).await.unwrap();
        };
        let receiving = async {
            while mailbox.receiver.len() < 2 {
                tokio::time::sleep(FIRST_PAUSE).await;
            }
            [mailbox.receive().await, mailbox.receive().await]
        };
        assert_eq!(tokio::join!(sending, receiving).1, [Some(cancel("first")), Some(cancel("second"))]);
    }

    #[tokio::test]
    async fn each_kind_reaches_its_own_receivers() {
        let bus = Bus::default();
        let mut coordinator = bus.join(Address::Coordinator, &[Topic::Progress]);
        let mut worker = bus.join(Address::Worker("a".into()), &[]);
        drop(bus.join(Address::Worker("gone".into()), &[]));
        assert_eq!(tokio::join!(bus.broadcast(cancel("all")), worker.receive()), (1, Some(cancel("all"))));
        let published = bus.publish(Topic::Progress, cancel("topic"));
        assert_eq!(tokio::join!(published, coordinator.receive()), (1, Some(cancel("topic"))));
        assert!(bus.send(&Address::Worker("gone".into()), cancel("direct")).await.is_err());
    }
}
