//! Many short lists in one array, as in a compressed sparse matrix.

#[derive(Clone)]
pub struct Lists<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { starts: vec![0], items: Vec::new() }
    }
}

impl<T: Copy + Default> Lists<T> {
    /// Sorts items into `count` lists, by the number that comes with each. Their order is kept.
    pub fn grouped(count: usize, items: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        let mut starts = vec![0; count + 2];
        items.clone().for_each(|(list, _)| starts[list as usize + 2] += 1);
        (2..starts.len()).for_each(|list| starts[list] += starts[list - 1]);
        let mut sorted = vec![T::default(); starts[count + 1] as usize];
        items.for_each(|(list, item)| {
            let next = &mut starts[list as usize + 1];
            sorted[*next as usize] = item;
            *next += 1;
        });
        starts.pop();
        Self { starts, items: sorted }
    }

    pub fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.items.extend(list);
        self.starts.push(self.items.len() as u32);
    }

    /// The lists of all parts, one part after another.
    pub fn joined(parts: Vec<Self>) -> Self {
        let mut all = Self::default();
        all.items.reserve_exact(parts.iter().map(|part| part.items.len()).sum());
        parts
            .into_iter()
            .for_each(|part| part.iter().for_each(|list| all.push(list.iter().copied())));
        all
    }

    pub fn sort_each(&mut self)
    where
        T: Ord,
    {
        self.starts
            .windows(2)
            .for_each(|ends| self.items[ends[0] as usize..ends[1] as usize].sort_unstable());
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn iter(&self) -> impl Iterator<Item = &[T]> + Clone {
        self.starts.windows(2).map(|ends| &self.items[ends[0] as usize..ends[1] as usize])
    }

    pub fn items(&self) -> &[T] {
        &self.items
    }

    pub fn items_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

impl<T: Copy + Default, L: IntoIterator<Item = T>> FromIterator<L> for Lists<T> {
    fn from_iter<I: IntoIterator<Item = L>>(lists: I) -> Self {
        let mut all = Self::default();
        lists.into_iter().for_each(|list| all.push(list));
        all
    }
}

impl<V: Copy + Default> Lists<(u32, V)> {
    /// The columns of a matrix whose rows these lists are.
    pub fn transposed(&self, columns: usize) -> Self {
        let entries = self.iter().zip(0..).flat_map(|(entries, row)| {
            entries.iter().map(move |&(column, value)| (column, (row, value)))
        });
        Self::grouped(columns, entries)
    }
}

impl<T> std::ops::Index<usize> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: usize) -> &[T] {
        &self.items[self.starts[list] as usize..self.starts[list + 1] as usize]
    }
}
