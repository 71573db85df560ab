//! From a message to a reading, and from a reading to tools' calls.
