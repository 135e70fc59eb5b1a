//! Undo and Redo, as bounded stacks of scenarios.

use crate::state::{Presentation, Scenario};

const MAX_ENTRIES: usize = 500;
/// The total size of the distinct texts in the undo stack: two of the largest, and room for small ones.
const MAX_TEXT_BYTES: usize = 150 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Undo,
    Redo,
}

struct Entry {
    scenario: Scenario,
    /// Holds a text as it was pasted or uploaded, so it is evicted last.
    is_pinned: bool,
    /// The change from or to this entry also opened a tab.
    restores_tab: bool,
}

/// A change is recorded once the scenario differs from its start, so an action with no effect leaves no entry, and
/// one whose effect comes in later frames leaves one.
#[derive(Default)]
pub struct History {
    /// Indexed by [`Direction`].
    stacks: [Vec<Entry>; 2],
    change_start: Option<Scenario>,
    /// The control whose further input belongs to the last change.
    open_group: Option<String>,
    is_present_pinned: bool,
    /// Whether the user has changed anything, even if it was then undone.
    pub is_modified: bool,
}

impl History {
    /// Consecutive changes with the same `group` are one, until [`History::end_group`].
    pub fn begin_change(&mut self, present: &Scenario, group: Option<&str>) {
        self.record_change(present);
        if group.is_none() || group != self.open_group.as_deref() {
            (self.change_start, self.open_group) = (Some(present.clone()), group.map(String::from));
        }
    }

    pub fn end_group(&mut self) {
        self.open_group = None;
    }

    /// Nothing that happens before the next [`History::begin_change`] starts an entry.
    pub fn end_change(&mut self, present: &Scenario) {
        self.record_change(present);
        (self.change_start, self.open_group) = (None, None);
    }

    pub fn record_change(&mut self, present: &Scenario) {
        let Some(scenario) = self.change_start.take_if(|start| !start.has_same_work(present)) else { return };
        let [undo_stack, redo_stack] = &mut self.stacks;
        let is_pinned = std::mem::take(&mut self.is_present_pinned) || undo_stack.is_empty();
        undo_stack.push(Entry { restores_tab: !scenario.has_same_tab(present), scenario, is_pinned });
        redo_stack.clear();
        evict_entries(undo_stack);
        self.is_modified = true;
    }

    /// Forgets the last entry if `present` has returned to it, as after a refused entry.
    pub fn discard_empty_change(&mut self, present: &Scenario) {
        if let Some(entry) = self.stacks[Direction::Undo as usize].pop_if(|entry| entry.scenario.has_same_view(present))
        {
            (self.change_start, self.is_present_pinned) = (Some(entry.scenario), entry.is_pinned);
        }
    }

    pub fn pin_present(&mut self, present: &Scenario) {
        self.end_change(present);
        self.is_present_pinned = true;
    }

    pub fn has_entry(&self, direction: Direction) -> bool {
        !self.stacks[direction as usize].is_empty()
    }

    /// The scenario that replaces `present`, if there is one in that direction.
    pub fn restore_entry(&mut self, direction: Direction, present: &Scenario) -> Option<Scenario> {
        self.end_change(present);
        let Entry { scenario, is_pinned, restores_tab } = self.stacks[direction as usize].pop()?;
        let is_pinned = std::mem::replace(&mut self.is_present_pinned, is_pinned);
        self.stacks[1 - direction as usize].push(Entry { scenario: present.clone(), is_pinned, restores_tab });
        let mut restored = scenario.with_page_settings(present);
        if !restores_tab {
            let Presentation { tab, view, views, keeps_tab_row, .. } = present.presentation.clone();
            restored.presentation = Presentation { tab, view, views, keeps_tab_row, ..restored.presentation };
        }
        Some(restored)
    }
}

/// Counts a text once for each run of entries that share it.
fn count_text_bytes(entries: &[Entry]) -> usize {
    let (mut byte_count, mut previous_addresses) = (0, [std::ptr::null(); 2]);
    for Entry { scenario, .. } in entries {
        let texts = [&scenario.input.data, &scenario.input.draft].map(|text| text.as_deref().unwrap_or_default());
        byte_count += texts
            .iter()
            .filter(|text| !previous_addresses.contains(&text.as_ptr()))
            .map(|text| text.len())
            .sum::<usize>();
        previous_addresses = texts.map(str::as_ptr);
    }
    byte_count
}

/// The newest entry always stays.
fn evict_entries(entries: &mut Vec<Entry>) {
    while entries.len() > MAX_ENTRIES {
        let index = entries[..MAX_ENTRIES].iter().position(|entry| !entry.is_pinned);
        entries.remove(index.unwrap_or(0));
    }
    // Large texts go first, oldest first, so that they cannot displace what was typed.
    while count_text_bytes(entries) > MAX_TEXT_BYTES && entries.len() > 1 {
        let older_entries = &entries[..entries.len() - 1];
        let is_large = |entry: &Entry| count_text_bytes(std::slice::from_ref(entry)) > MAX_TEXT_BYTES / MAX_ENTRIES;
        entries.remove(older_entries.iter().position(is_large).unwrap_or(0));
    }
}
