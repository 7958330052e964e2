//! Spaceships that have been lifted off the grid, so that they cost nothing as they fly.
//!
//! This is exact, because a ship is put back before anything can touch it. Nothing spreads faster
//! than a cell a generation, so a ship that is d cells clear of the grid's cells needs no second
//! look for about d / 2 generations. Two lifted ships meet at a time that is solved for.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::grid::{Full, Grid, Tile};
use super::plane::{PASS, TILE};
use super::ship::{self, APART, Extent, Patch, Ship, distance};
use crate::kernel::{Kernel, window};

/// A ship is lifted only if it is this far from anything but other ships.
const CLEARANCE: i64 = 48;
/// How far around a ship the grid is searched.
const SEARCH: i64 = 184;
/// A tile with more cells than this is not searched for ships.
const MOST_CELLS: u32 = 20;
/// Nor is a chunk with more occupied tiles than this.
const MOST_TILES: u32 = 24;
/// Each lift looks at every other ship, so there must be an end to them.
const MOST_SHIPS: usize = 1 << 13;
/// And to those of one sweep, during which the run cannot be stopped.
const MOST_AT_ONCE: usize = 1 << 10;

struct Flight {
    ship: Box<Ship>,
    /// Up to this time no cell of the grid can affect the ship.
    clear_until: i64,
    /// Up to this time none of the ships that were lifted before it can.
    alone_until: i64,
}

#[derive(Default)]
pub(super) struct Fleet {
    /// The flight that is due first is on top.
    flights: BinaryHeap<Flight>,
}

impl Fleet {
    pub(super) fn len(&self) -> usize {
        self.flights.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.flights.is_empty()
    }

    pub(super) fn patches(&self, now: i64) -> impl Iterator<Item = Patch> {
        self.flights.iter().map(move |flight| flight.ship.at(now))
    }

    /// Lifts the ships that have open space around them. Call [`Self::review`] before the next pass.
    pub(super) fn lift(&mut self, grid: &mut Grid, kernel: &Kernel, now: i64, odd: bool) {
        let light = |tile: &Tile| (1..=MOST_CELLS).contains(&tile.population());
        let first_cell = |tile: Tile| {
            tile.rows().next().map(|(y, bits)| [tile.x + i64::from(bits.trailing_zeros()), y])
        };
        let seeds: Vec<_> =
            grid.lonely_tiles(MOST_TILES).filter(light).filter_map(first_cell).collect();
        let mut found: Vec<Ship> = Vec::new();
        let most_ships = MOST_SHIPS.min(self.flights.len() + MOST_AT_ONCE);
        for seed in seeds {
            if !grid.has_room_for(9) || self.flights.len() + found.len() >= most_ships {
                break;
            }
            let patch = cluster(grid, seed);
            if let Some(ship) = patch.and_then(|patch| Ship::recognise(kernel, patch, now, odd)) {
                flip(grid, ship.at(now));
                found.push(ship);
            }
        }
        // All are taken off first, so that ships which fly side by side do not hold each other down.
        // Those that go straight back are cells of the grid that every flight has allowed for.
        let is_crowded = |ship: &mut Ship| clearance(grid, ship.extent(now), CLEARANCE) < CLEARANCE;
        let crowded: Vec<_> = found.extract_if(.., is_crowded).collect();
        crowded.iter().for_each(|ship| flip(grid, ship.at(now)));
        for ship in found {
            let meetings = self.flights.iter().filter_map(|other| ship.meeting(&other.ship, now));
            let alone_until = meetings.min().unwrap_or(i64::MAX);
            self.flights.push(Flight { ship: Box::new(ship), clear_until: now, alone_until });
        }
    }

    /// Puts back every ship that might be touched during the next pass.
    pub(super) fn review(&mut self, grid: &mut Grid, now: i64) -> Result<(), Full> {
        let horizon = now + i64::from(PASS);
        while self.flights.peek().is_some_and(|flight| flight.due() < horizon) {
            if !grid.has_room_for(9) {
                return Err(Full);
            }
            let Some(mut flight) = self.flights.pop() else { break };
            let extent = flight.ship.extent(now);
            if flight.alone_until >= horizon {
                flight.clear_until = now + safe_time(clearance(grid, extent, SEARCH));
            }
            if flight.due() >= horizon {
                self.flights.push(flight);
                continue;
            }
            flip(grid, flight.ship.at(now));
            // To the others, these cells have come from nowhere.
            let mut others = std::mem::take(&mut self.flights).into_vec();
            for other in &mut others {
                let clear_until = now + safe_time(distance(extent, other.ship.extent(now)));
                other.clear_until = other.clear_until.min(clear_until);
            }
            self.flights = others.into();
        }
        Ok(())
    }
}

/// For how many generations two things at this distance cannot affect each other.
fn safe_time(distance: i64) -> i64 {
    (distance - APART) / 2
}

fn flip(grid: &mut Grid, Patch { corner: [x, y], rows }: Patch) {
    assert!(grid.flip(x, y, &rows).is_ok(), "room was checked first");
}

/// At most the distance from `extent` to the nearest cell of the grid, and at most `radius`.
fn clearance(grid: &Grid, extent: Extent, radius: i64) -> i64 {
    let near = grid.tiles_within(extent[0].map(|at| at - radius), extent[1].map(|at| at + radius));
    near.fold(radius, |nearest, tile| {
        let gap = distance(extent, [[tile.x, tile.y], [tile.x + TILE - 1, tile.y + TILE - 1]]);
        if gap < nearest && !tile.is_empty() { gap } else { nearest }
    })
}

/// The cells near `seed`, if they are few enough to be a ship and have no others around them.
fn cluster(grid: &Grid, seed: [i64; 2]) -> Option<Patch> {
    const SIDE: i64 = window::SIDE as i64;
    let corner = seed.map(|at| at - SIDE / 2);
    let mut rows = [0; window::SIDE];
    for tile in grid.tiles_within(corner, corner.map(|at| at + SIDE - 1)) {
        for (y, bits) in tile.rows().filter(|(y, _)| (0..SIDE).contains(&(y - corner[1]))) {
            let placed = u128::from(bits) << (tile.x - corner[0] + SIDE) >> SIDE;
            rows[(y - corner[1]) as usize] |= placed as u32;
        }
    }
    ship::trimmed(&rows, corner)
}

impl Flight {
    fn due(&self) -> i64 {
        self.clear_until.min(self.alone_until)
    }
}

impl Ord for Flight {
    fn cmp(&self, other: &Self) -> Ordering {
        other.due().cmp(&self.due())
    }
}

impl PartialOrd for Flight {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Flight {
    fn eq(&self, other: &Self) -> bool {
        self.due() == other.due()
    }
}

impl Eq for Flight {}
