//! Lists that hold each item once, in the order of first appearance.

/// Adds an item to a list that doesn't have it.
pub(crate) fn add_new<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}

/// The items without their repeats.
pub(crate) fn distinct<'a, T: Clone + PartialEq + 'a>(items: impl Iterator<Item = &'a T>) -> Vec<T> {
    let mut distinct = Vec::new();
    for item in items {
        add_new(&mut distinct, item.clone());
    }
    distinct
}
