//! Chooses which pieces to cut from a description, so that it fits its limit with the least loss.
//!
//! The cheapest piece is cut until the text fits; then useful pieces that fit again are put back. A
//! word is cheap to cut while the text has another copy, so one cut can raise the price of others.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::ops::Range;

use super::description::Description;
use super::pieces::{ListGroup, Piece};
use super::weights::{self, Role, SLACK};
use super::words::Word;
use crate::syntax::limits;

/// The state of a description after some pieces are "taken", which means cut from it.
#[derive(Clone)]
pub struct Choice<'a> {
    description: &'a Description<'a>,
    words: &'a [Word],
    limit: usize,
    pub length: usize,
    /// For each byte of the text, the number of cuts that remove it. 0 means that it stays.
    cover: Vec<u32>,
    /// For each word id, how many times the word is still in the text.
    remaining: Vec<usize>,
    taken_items: BTreeMap<ListGroup, usize>,
}

/// Pieces whose removal makes the text fit the limit, cheapest first, and their total cost.
struct Plan<'p> {
    pieces: Vec<&'p Piece>,
    cost: f64,
}

impl<'a> Choice<'a> {
    pub fn new(description: &'a Description<'a>, words: &'a [Word], limit: usize) -> Self {
        let mut remaining = vec![0; words.len()];
        words.iter().for_each(|word| remaining[word.id] += 1);
        let (length, cover) = (limits::length(description.text), vec![0; description.text.len()]);
        Self { description, words, limit, length, cover, remaining, taken_items: BTreeMap::new() }
    }

    pub fn excess(&self) -> usize {
        self.length.saturating_sub(self.limit)
    }

    /// The best pieces to cut, or `None` if no set of pieces makes the text fit the limit.
    pub fn best<'p>(&self, pieces: &'p [Piece]) -> Option<Vec<&'p Piece>> {
        /// How many times to plan again, each time without the largest piece of the last plan.
        const RETRIES: usize = 4;
        let (mut allowed, mut best) = self.essentials().into_iter().find_map(|kept| {
            let spares = |piece: &&Piece| !kept.iter().any(|&offset| piece.contains(offset));
            let allowed: Vec<&Piece> = pieces.iter().filter(spares).collect();
            let plan = self.plan(&allowed)?;
            Some((allowed, plan))
        })?;
        // A large piece can remove more text than needed, so try plans without the largest one.
        let mut last = best.pieces.clone();
        for _ in 0..RETRIES {
            let wanted = last.into_iter().filter(|piece| piece.role != Role::Needless);
            let largest = wanted.max_by_key(|piece| self.length_with_cover(piece, 0));
            let Some(largest) = largest.filter(|it| self.length_with_cover(it, 0) > SLACK) else {
                break;
            };
            allowed.retain(|piece| !std::ptr::eq(*piece, largest));
            let Some(plan) = self.plan(&allowed) else { break };
            last = plan.pieces.clone();
            if plan.cost < best.cost {
                best = plan;
            }
        }
        Some(best.pieces)
    }

    /// Sets of offsets that must not be cut, strictest set first. Later sets no longer protect the
    /// text on when not to use the skill, then on when to use it, then on what it does.
    fn essentials(&self) -> Vec<Vec<usize>> {
        const MOST_TRIED: usize = 4;
        let sentences = &self.description.sentences;
        let with_role = |role| sentences.iter().filter(move |it| it.role == role);
        let purpose: Vec<_> = with_role(Role::Purpose).take(1).map(|it| it.range.start).collect();
        let whens = with_role(Role::When).chain(with_role(Role::Phrases)).take(MOST_TRIED);
        let mut sets: Vec<_> =
            whens.map(|it| [&purpose[..], &[it.cue.unwrap_or(it.range.start)]].concat()).collect();
        if let Some(limit) = sentences.iter().find_map(|it| it.limit) {
            sets =
                sets.iter().map(|set| [&set[..], &[limit]].concat()).chain(sets.clone()).collect();
        }
        sets.extend([purpose, Vec::new()]);
        sets
    }

    fn plan<'p>(&self, pieces: &[&'p Piece]) -> Option<Plan<'p>> {
        // `f64` is not `Ord`, but the bits of positive floats sort in the same order as the floats.
        let entry = |price: f64, index: usize| (Reverse(price.to_bits()), index);
        let mut queue: BinaryHeap<_> = pieces
            .iter()
            .enumerate()
            .map(|(index, piece)| entry(self.price(piece), index))
            .collect();
        let (mut choice, mut taken) = (self.clone(), Vec::new());
        while choice.excess() > 0 {
            let (Reverse(known), index) = queue.pop()?;
            let price = choice.price(pieces[index]);
            // Cuts mostly raise prices, so a piece that rose by 2% at most counts as the cheapest.
            if price > f64::from_bits(known) * 1.02 {
                queue.push(entry(price, index));
            } else if price.is_finite() {
                choice.take(pieces[index]);
                taken.push(pieces[index]);
            }
        }
        taken.reverse();
        taken.retain(|piece| !choice.put_back(piece));
        taken.reverse();
        let unused = self.limit.saturating_sub(choice.length + SLACK);
        let (mut choice, mut cost) = (self.clone(), unused as f64 * weights::UNUSED_CHARACTER);
        for piece in &taken {
            cost += choice.cost(piece);
            choice.take(piece);
        }
        Some(Plan { pieces: taken, cost })
    }

    /// The cost of the piece per character saved. Saving far more than is needed does not count.
    pub fn price(&self, piece: &Piece) -> f64 {
        match self.length_with_cover(piece, 0) {
            0 => f64::INFINITY,
            saved => self.cost(piece) / saved.min(self.excess() + SLACK) as f64,
        }
    }

    fn cost(&self, piece: &Piece) -> f64 {
        let mut size = 1.0;
        for word in piece.ranges.iter().flat_map(|range| self.words_in(range)) {
            let others = self.remaining[word.id].saturating_sub(1);
            if self.cover[word.start] == 0 {
                size += word.size * if others == 0 { 1.0 } else { weights::REPEATED_WORD };
            }
        }
        // An item costs more as its list gets shorter, so all lists and languages shrink evenly.
        let taken = |list: &ListGroup| self.taken_items.get(list).copied().unwrap_or(0);
        let scarcity =
            piece.list.map_or(1.0, |it| it.size as f64 / (it.size - taken(&it)).max(1) as f64);
        let earliness = 1.0 - piece.ranges[0].start as f64 / self.cover.len() as f64;
        let (_, factor) = piece.kind.strategy_and_factor();
        size * piece.role.weight() * factor * scarcity * (1.0 + weights::START * earliness)
    }

    fn words_in(&self, range: &Range<usize>) -> &'a [Word] {
        let first_at = |offset| self.words.partition_point(|word| word.start < offset);
        &self.words[first_at(range.start)..first_at(range.end)]
    }

    /// The length of the text in `piece` that is removed by exactly `times` of the cuts so far.
    fn length_with_cover(&self, piece: &Piece, times: u32) -> usize {
        let in_range = |range: &Range<usize>| -> u32 {
            let bytes = self.description.slice(range).bytes().zip(&self.cover[range.clone()]);
            // Count UTF-16 units: 1 for the first byte of a character, or 2 if it has four bytes.
            let units = |byte: u8| u32::from(byte & 0xc0 != 0x80) + u32::from(byte >= 0xf0);
            bytes.map(|(byte, &cover)| units(byte) * u32::from(cover == times)).sum()
        };
        piece.ranges.iter().map(in_range).sum::<u32>() as usize
    }

    pub fn take(&mut self, piece: &Piece) {
        self.length -= self.length_with_cover(piece, 0);
        for range in &piece.ranges {
            for word in self.words_in(range) {
                self.remaining[word.id] -= usize::from(self.cover[word.start] == 0);
            }
            self.cover[range.clone()].iter_mut().for_each(|times| *times += 1);
        }
        if let Some(list) = piece.list {
            *self.taken_items.entry(list).or_default() += 1;
        }
    }

    /// Undoes the cut if the text then still fits and the piece is not `Needless`. It does not
    /// update the word counts, because no price is calculated afterwards.
    fn put_back(&mut self, piece: &Piece) -> bool {
        let returned = self.length_with_cover(piece, 1);
        if returned > 0 && (piece.role == Role::Needless || self.length + returned > self.limit) {
            return false;
        }
        self.length += returned;
        for range in &piece.ranges {
            self.cover[range.clone()].iter_mut().for_each(|times| *times -= 1);
        }
        true
    }
}
