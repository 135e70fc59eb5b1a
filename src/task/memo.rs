//! A cached value whose key is its inputs.

/// Holds the value for the most recent key.
pub struct Memo<K, V> {
    entry: Option<(K, V)>,
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Memo { entry: None }
    }
}

impl<K: PartialEq, V> Memo<K, V> {
    /// Calls `compute_value` unless `key` equals the previous key. The value may be advanced in place, as a task is.
    pub fn get_or_compute(&mut self, key: K, compute_value: impl FnOnce() -> V) -> &mut V {
        self.entry.take_if(|(previous_key, _)| *previous_key != key);
        &mut self.entry.get_or_insert_with(|| (key, compute_value())).1
    }

    pub fn get_key(&self) -> Option<&K> {
        self.entry.as_ref().map(|(key, _)| key)
    }

    /// The value for the most recent key.
    pub fn get_value(&self) -> Option<&V> {
        self.entry.as_ref().map(|(_, value)| value)
    }

    /// For a value that is advanced in place and cannot go back.
    pub fn discard_if(&mut self, is_stale: impl FnOnce(&V) -> bool) {
        self.entry.take_if(|(_, value)| is_stale(value));
    }
}
