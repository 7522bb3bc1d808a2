//! Chooses the pieces whose removal reaches the limit with the least loss.
//!
//! A word that still stands elsewhere is a small loss, and its last occurrence a full one. So each
//! cut raises the price of others, and the cheapest is taken until the text fits. Then whatever
//! fits again is given back.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};
use std::ops::Range;

use super::description::{Description, Sentence};
use super::pieces::{self, Piece, Seat, weight};
use super::variants::is_other_script;
use super::words::{self, Word};
use crate::syntax::limits;

/// The factor for a cut that would leave a list with one or two items in that script.
const TOO_THIN: f64 = 3.0;
/// The further loss for each quoted phrase out of the last third in its script.
const SCARCE_PHRASE: f64 = 600.0;
/// What some sentence must still do, each with the further loss if none does. The dearest is first.
/// The first two outweigh every sentence on when not to use the skill.
const ROLES: [(HasRole, f64); 3] = [
    (|sentence| sentence.is_purpose, 1e8),
    (|sentence| sentence.says_when, 1e7),
    (|sentence| sentence.is_occasion && !sentence.is_phrases, 1500.0),
];
/// The room that a result may leave unused, and the loss for each further character.
const SLACK: usize = 50;
const WASTE: f64 = 3.0;

type HasRole = fn(&Sentence) -> bool;

/// The indices of pieces, cheapest first.
type Queue = BinaryHeap<(Reverse<u64>, usize)>;

/// The bits of a positive number sort as the number does. Of equal ones the later goes first.
fn key(price: f64, index: usize) -> (Reverse<u64>, usize) {
    (Reverse(price.to_bits()), index)
}

/// All the pieces were taken, and the text is still too long.
struct Short<'a> {
    choice: Choice<'a>,
    taken: Vec<usize>,
}

#[derive(Clone)]
pub struct Choice<'a> {
    description: &'a Description<'a>,
    limit: usize,
    length: usize,
    /// For each byte, the number of taken pieces that hold it.
    cover: Vec<u32>,
    words: Vec<Word>,
    /// For each word's id, how often it still stands.
    standing: Vec<usize>,
    /// The places in each list that are taken.
    seats: BTreeMap<(usize, bool), BTreeSet<usize>>,
    /// How many quoted phrases there were and are, in Latin script and in others.
    quotes: [(usize, usize); 2],
    /// For each of [`ROLES`], how many sentences still have it.
    roles: [usize; 3],
}

impl<'a> Choice<'a> {
    /// The indices of the pieces from `first` on that reach the limit best. A large piece can
    /// overshoot, so it tries again without each of the largest. If all of them are not enough, it
    /// adds one for the end of the text.
    pub fn best(&self, pieces: &mut Vec<Piece>, first: usize) -> Vec<usize> {
        const RETRIES: usize = 10;
        let mut queue: Queue =
            (first..pieces.len()).map(|at| key(self.price(&pieces[at]), at)).collect();
        let mut best = match self.clone().reach_limit(pieces, queue.clone()) {
            Ok(taken) => taken,
            Err(Short { mut choice, mut taken }) => {
                pieces.push(pieces::tail(self.description, choice.end_of_room()));
                choice.take(&pieces[pieces.len() - 1]);
                taken.push(pieces.len() - 1);
                return choice.without_spares(pieces, taken);
            }
        };
        let mut least = self.total_cost(pieces, &best);
        let mut untried = self.largest(pieces, &best);
        for _ in 0..RETRIES {
            let Some(spared) = untried.pop() else { break };
            let mut rest = queue.clone();
            rest.retain(|&(_, index)| index != spared);
            let Ok(other) = self.clone().reach_limit(pieces, rest.clone()) else { continue };
            let cost = self.total_cost(pieces, &other);
            if cost < least {
                untried = self.largest(pieces, &other);
                (best, least, queue) = (other, cost, rest);
            }
        }
        best
    }

    /// The few of `taken` that are most worth sparing, the largest last.
    fn largest(&self, pieces: &[Piece], taken: &[usize]) -> Vec<usize> {
        const FEW: usize = 3;
        let mut largest = taken.to_vec();
        // A pitch is spared only for the room that it would leave unused.
        largest.retain(|&index| {
            let is_short = self.length_with_cover(&pieces[index], 0) <= SLACK;
            pieces[index].weight > if is_short { weight::PITCH } else { weight::NEEDLESS }
        });
        largest.sort_by_cached_key(|&index| self.length_with_cover(&pieces[index], 0));
        largest.split_off(largest.len().saturating_sub(FEW))
    }

    fn total_cost(&self, pieces: &[Piece], taken: &[usize]) -> f64 {
        let (mut choice, mut total) = (self.clone(), 0.0);
        for &index in taken {
            total += choice.cost(&pieces[index]);
            choice.take(&pieces[index]);
        }
        total + self.limit.saturating_sub(choice.length + SLACK) as f64 * WASTE
    }

    pub fn new(description: &'a Description<'a>, limit: usize) -> Self {
        let words = words::of(description);
        let mut standing = vec![0; words.len()];
        words.iter().for_each(|word| standing[word.id] += 1);
        let in_script = |wanted| {
            description.quotes.iter().filter(|it| script(description, it) == Some(wanted)).count()
        };
        let (latin, other) = (in_script(0), in_script(1));
        Self {
            description,
            limit,
            length: limits::length(description.text),
            cover: vec![0; description.text.len()],
            words,
            standing,
            seats: BTreeMap::new(),
            quotes: [(latin, latin), (other, other)],
            roles: ROLES.map(|(has_role, _)| {
                description.sentences.iter().filter(|it| has_role(it)).count()
            }),
        }
    }

    pub fn length(&self) -> usize {
        self.length
    }

    pub fn excess(&self) -> usize {
        self.length.saturating_sub(self.limit)
    }

    /// Takes pieces until the text fits, and gives their indices, cheapest first.
    fn reach_limit(mut self, pieces: &[Piece], mut queue: Queue) -> Result<Vec<usize>, Short<'a>> {
        let mut taken = Vec::new();
        while self.excess() > 0
            && let Some((Reverse(known), index)) = queue.pop()
        {
            let price = self.price(&pieces[index]);
            // Prices mostly rise, so one that still holds is the lowest. The margin bounds the work.
            if price > f64::from_bits(known) * 1.02 {
                queue.push(key(price, index));
            } else if price.is_finite() {
                self.take(&pieces[index]);
                taken.push(index);
            }
        }
        if self.excess() > 0 {
            return Err(Short { choice: self, taken });
        }
        Ok(self.without_spares(pieces, taken))
    }

    /// Gives back what fits again, dearest first.
    fn without_spares(mut self, pieces: &[Piece], mut taken: Vec<usize>) -> Vec<usize> {
        taken.reverse();
        let mut has_lost_a_fact = false;
        taken.retain(|&index| {
            // A pitch that outlasts a fact would look like the wrong choice.
            let least_weight = if has_lost_a_fact { weight::PITCH } else { weight::NEEDLESS };
            let is_back = self.give_back(&pieces[index], least_weight);
            has_lost_a_fact |= !is_back && pieces[index].weight > weight::PITCH;
            !is_back
        });
        taken.reverse();
        taken
    }

    /// The offset at which the text that stands fills the limit, but for a full stop.
    fn end_of_room(&self) -> usize {
        let mut room = self.limit.saturating_sub(1);
        for (at, c) in self.description.text.char_indices().filter(|(at, _)| self.cover[*at] == 0) {
            let Some(left) = room.checked_sub(c.len_utf16()) else { return at };
            room = left;
        }
        self.description.text.len()
    }

    /// The loss for each character that it saves, as far as those are needed.
    pub fn price(&self, piece: &Piece) -> f64 {
        let saved = self.length_with_cover(piece, 0);
        if saved == 0 {
            return f64::INFINITY;
        }
        // A little overshoot is not wasted, since earlier cuts are given back.
        self.cost(piece) / saved.min(self.excess() + 40) as f64
    }

    fn cost(&self, piece: &Piece) -> f64 {
        let thinning = piece.seat.map_or(1.0, |seat| self.thinning(seat));
        let scarcity = SCARCE_PHRASE * self.scarce_phrases(piece) as f64;
        (self.loss(piece) + 1.0) * piece.weight * thinning + scarcity + self.lost_roles(piece)
    }

    fn loss(&self, piece: &Piece) -> f64 {
        let words = piece.ranges.iter().flat_map(|range| &self.words[self.words_in(range)]);
        let mut words: Vec<&Word> = words.filter(|word| self.cover[word.start] == 0).collect();
        words.sort_by_key(|word| word.id);
        let mut loss = 0.0;
        for same in words.chunk_by(|a, b| a.id == b.id) {
            for (earlier, word) in same.iter().enumerate() {
                let left = self.standing[word.id] - earlier - 1;
                loss += match left {
                    0 => word.size * word.stress,
                    _ => word.size * word.share_if_repeated / (left as f64).sqrt(),
                };
            }
        }
        loss
    }

    /// A list gets dearer as it gets thinner, and most of all beside a gap.
    fn thinning(&self, seat: Seat) -> f64 {
        let none = BTreeSet::new();
        let taken = self.seats.get(&seat.group).unwrap_or(&none);
        let left = seat.of - taken.len() - 1;
        let gaps = [seat.index - 1, seat.index + 1].iter().filter(|at| taken.contains(at)).count();
        let share = taken.len() as f64 / seat.of as f64;
        let floor = if left < 3 { TOO_THIN } else { 1.0 };
        (1.0 + share) * (1.0 + 0.15 * gaps as f64) * floor
    }

    /// How many quoted phrases it takes out of the last third in their script. The very last counts twice.
    fn scarce_phrases(&self, piece: &Piece) -> usize {
        let mut lost = [0; 2];
        for quote in piece.ranges.iter().flat_map(|range| self.description.quotes_in(range)) {
            if let Some(script) = script(self.description, quote) {
                lost[script] += usize::from(self.cover[quote.start] == 0);
            }
        }
        let scarce = |(lost, (all, left)): (usize, (usize, usize))| {
            let is_last = lost > 0 && lost == left;
            all.div_ceil(3).saturating_sub(left - lost).min(lost) + usize::from(is_last)
        };
        lost.into_iter().zip(self.quotes).map(scarce).sum()
    }

    /// The loss of sentences whose job no other does.
    fn lost_roles(&self, piece: &Piece) -> f64 {
        let mut roles = self.roles_in(piece).into_iter().zip(self.roles).zip(ROLES);
        let lost = roles.find(|((taken, left), _)| *taken > 0 && taken == left);
        lost.map_or(0.0, |(_, (_, loss))| loss)
    }

    /// For each of [`ROLES`], how many standing sentences with it the piece takes.
    fn roles_in(&self, piece: &Piece) -> [usize; 3] {
        let all = &self.description.sentences;
        let mut counts = [0; 3];
        for range in &piece.ranges {
            let from = all.partition_point(|it| it.range.start < range.start);
            let inside = all[from..].iter().take_while(|it| it.range.end <= range.end);
            for sentence in inside.filter(|it| self.cover[it.range.clone()].contains(&0)) {
                for (count, (has_role, _)) in counts.iter_mut().zip(ROLES) {
                    *count += usize::from(has_role(sentence));
                }
            }
        }
        counts
    }

    fn words_in(&self, range: &Range<usize>) -> Range<usize> {
        let first_at = |offset| self.words.partition_point(|word| word.start < offset);
        first_at(range.start)..first_at(range.end)
    }

    /// The length of the piece's text that exactly `times` taken pieces hold.
    fn length_with_cover(&self, piece: &Piece, times: u32) -> usize {
        let in_range = |range: &Range<usize>| -> usize {
            let bytes = self.description.slice(range).bytes().zip(&self.cover[range.clone()]);
            // A character starts with any byte but 10xxxxxx, and one of four bytes counts twice.
            let units = |byte: u8| usize::from(byte & 0xc0 != 0x80) + usize::from(byte >= 0xf0);
            bytes.map(|(byte, &cover)| if cover == times { units(byte) } else { 0 }).sum()
        };
        piece.ranges.iter().map(in_range).sum()
    }

    pub fn take(&mut self, piece: &Piece) {
        self.length -= self.length_with_cover(piece, 0);
        for (role, taken) in self.roles_in(piece).into_iter().enumerate() {
            self.roles[role] -= taken;
        }
        for range in &piece.ranges {
            for word in &self.words[self.words_in(range)] {
                self.standing[word.id] -= usize::from(self.cover[word.start] == 0);
            }
            for quote in self.description.quotes_in(range) {
                if let Some(script) = script(self.description, quote) {
                    self.quotes[script].1 -= usize::from(self.cover[quote.start] == 0);
                }
            }
            self.cover[range.clone()].iter_mut().for_each(|times| *times += 1);
        }
        if let Some(seat) = piece.seat {
            self.seats.entry(seat.group).or_default().insert(seat.index);
        }
    }

    /// Puts the text back if it fits and weighs more than `least_weight`, or is a blank.
    /// No price is asked afterwards, so only the length is kept right.
    fn give_back(&mut self, piece: &Piece, least_weight: f64) -> bool {
        let returned = self.length_with_cover(piece, 1);
        let is_wanted = (piece.weight > least_weight || piece.weight == weight::BLANK)
            && self.length + returned <= self.limit;
        if returned > 0 && !is_wanted {
            return false;
        }
        self.length += returned;
        for range in &piece.ranges {
            self.cover[range.clone()].iter_mut().for_each(|times| *times -= 1);
        }
        true
    }
}

/// 0 for a phrase in Latin script, and 1 for others. What stands in backticks is code, and no phrase.
fn script(description: &Description, quote: &Range<usize>) -> Option<usize> {
    let text = description.slice(quote);
    if text.starts_with('`') { None } else { Some(usize::from(text.contains(is_other_script))) }
}
