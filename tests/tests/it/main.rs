//! End-to-end tests, in one binary because each binary links all of Ember.
#![allow(clippy::unwrap_used, reason = "all of this is test code")]

mod agents;
mod ahead;
mod answers;
mod approvals;
mod backups;
mod briefs;
mod caldav;
mod chains;
mod cloud;
mod command_line;
mod conversation;
mod data;
mod dialogs;
#[cfg(target_os = "linux")]
mod disks;
mod documents;
mod editing;
mod errands;
mod everyday;
mod formats;
mod grants;
mod guard;
mod imports;
mod mail;
mod manual;
mod mcp;
mod memory;
mod model_servers;
mod orchestration;
mod planted_outside;
mod planted_reader;
mod private_chats;
mod proposals;
mod quality;
mod readers;
mod recovery;
mod results;
mod secrets;
mod tables;
mod teams;
mod today;
mod two_processes;
mod web;
mod weeks;
mod zones;
