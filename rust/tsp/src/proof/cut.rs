//! Inequalities that hold for every tour.
//!
//! Write `x(δ(S))` for the weight of the edges that leave a set of nodes `S`, and `x(A:B)` for that of
//! the edges between two sets. A *subtour inequality* is `x(δ(H)) ≥ 2`.
//!
//! A *domino* is two disjoint sets `A` and `B`, neither empty, that leave some node out. Every tour has
//! `x(δ(A ∪ B)) + x(A:B) ≥ 3`. Take an odd number `p` of dominoes and any set `H`, the *handle*. Let `F`
//! be the edges that lie in an odd number of the sets `δ(H)` and `A:B`. Then
//!
//! ```text
//! Σ (x(δ(A ∪ B)) + x(A:B)) + x(F) ≥ 3p + 1,
//! ```
//!
//! because the left side is at least `3p`, and even. This is Letchford's (2000) *domino-parity
//! inequality*. Blossoms and combs are special cases. Here a subtour inequality is one with `p = 0`.

/// One bit for each domino must fit in a [`Role`].
pub const MOST_DOMINOES: usize = 31;

/// The sets of a cut that a node lies in. The default is a node in none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Role {
    /// Bit `j` is set in the first word for a node in `A_j`, and in the second for one in `B_j`.
    pub halves: [u32; 2],
    pub in_handle: bool,
}

impl Role {
    fn dominoes(self) -> u32 {
        self.halves[0] | self.halves[1]
    }

    /// The coefficient of an edge between two nodes. It is at most the sum of their `reach`es.
    #[inline]
    pub fn with(self, other: Self) -> i32 {
        let leaving = (self.dominoes() ^ other.dominoes()).count_ones();
        let across =
            (self.halves[0] & other.halves[1] | self.halves[1] & other.halves[0]).count_ones();
        (leaving + across + ((across + u32::from(self.in_handle != other.in_handle)) & 1)) as i32
    }

    /// The coefficient of an edge to a node in none of the sets.
    #[inline]
    pub fn reach(self) -> i32 {
        self.with(Self::default())
    }
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Cut {
    /// The nodes that lie in any of its sets, in rising order.
    members: Vec<(u32, Role)>,
    least: i32,
}

impl Cut {
    /// The cut in which the nodes have these roles, if that is a valid inequality. There is no other
    /// way to make one, so no fault in the search for cuts can lead to a false proof.
    pub fn new(roles: &[Role]) -> Option<Self> {
        let (mut halves, mut all, mut both, mut inside) = ([0; 2], u32::MAX, 0, 0);
        for role in roles {
            halves = [halves[0] | role.halves[0], halves[1] | role.halves[1]];
            (all, both) = (all & role.dominoes(), both | role.halves[0] & role.halves[1]);
            inside += usize::from(role.in_handle);
        }
        let count = halves[0].count_ones() as i32;
        let has_parity =
            if count == 0 { 0 < inside && inside < roles.len() } else { count % 2 == 1 };
        // The handle's complement gives the same inequality.
        let turn = 2 * inside > roles.len();
        let roles = roles.iter().map(|&role| Role { in_handle: role.in_handle != turn, ..role });
        (halves[0] == halves[1] && all == 0 && both == 0 && has_parity).then(|| Self {
            members: (0..).zip(roles).filter(|member| member.1 != Role::default()).collect(),
            least: if count == 0 { 2 } else { 3 * count + 1 },
        })
    }

    /// The subtour inequality of a set, unless it is empty or everything.
    pub fn subtour(nodes: usize, set: impl Iterator<Item = u32>) -> Option<Self> {
        let mut roles = vec![Role::default(); nodes];
        set.for_each(|node| roles[node as usize].in_handle = true);
        Self::new(&roles)
    }

    pub fn members(&self) -> &[(u32, Role)] {
        &self.members
    }

    /// The right side.
    pub fn least(&self) -> i32 {
        self.least
    }

    /// Does some work with the role of every node. `roles` has only defaults, before and after.
    pub fn with_roles<R>(&self, roles: &mut [Role], work: impl FnOnce(&[Role]) -> R) -> R {
        self.members.iter().for_each(|&(node, role)| roles[node as usize] = role);
        let result = work(roles);
        self.members.iter().for_each(|&(node, _)| roles[node as usize] = Role::default());
        result
    }

    /// Whether a tour keeps to the inequality, as all must.
    pub fn holds_for(&self, tour: &[u32]) -> bool {
        self.with_roles(&mut vec![Role::default(); tour.len()], |roles| {
            let along = || tour.iter().map(|&node| roles[node as usize]);
            along().zip(along().cycle().skip(1)).map(|(a, b)| a.with(b)).sum::<i32>() >= self.least
        })
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    #[test]
    fn whatever_is_accepted_holds_for_all_tours_tried() {
        let (rng, mut accepted) = (&mut Rng::with_seed(0), 0);
        for _ in 0..20_000 {
            let (nodes, dominoes) = (rng.u32(3..8), rng.u32(..5));
            let mut role = || {
                let (inside, side) = (rng.u32(..1 << dominoes), rng.u32(..));
                Role { halves: [inside & side, inside & !side], in_handle: rng.bool() }
            };
            let roles: Vec<Role> = (0..nodes).map(|_| role()).collect();
            assert!(roles[0].with(roles[1]) <= roles[0].reach() + roles[1].reach());
            let Some(cut) = Cut::new(&roles) else { continue };
            accepted += usize::from(dominoes == 3);
            let mut tour: Vec<u32> = (0..nodes).collect();
            for _ in 0..100 {
                rng.shuffle(&mut tour);
                assert!(cut.holds_for(&tour), "{cut:?} {tour:?}");
            }
        }
        assert!(accepted > 300);
    }
}
