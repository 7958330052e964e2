//! Cuts a pattern, as it is now, into its separate objects.

use super::census::each_piece;
use super::subject::{LONGEST_LIST, Subject};
use super::survey::{OUTPUT_SPAN, Survey};
use crate::error::{Error, Result};
use crate::objects::{Cell, clusters, corners, is_near, places};
use crate::pattern::{Cells, Pattern};
use crate::sort::sort_by_key;
use crate::universe::Options;

/// The longest period that is sought, times the population. It takes about a second.
const SURVEYED_CELLS: u64 = 1 << 22;

impl Pattern {
    /// The separate objects, each in its place, in reading order of their boxes.
    ///
    /// Still lifes, oscillators and ships are told apart as an [`Analysis`](crate::Analysis) counts
    /// them. Whatever is not periodic, or is about to be disturbed, is cut where no cell can see
    /// across the gap. A History rule's marks and boundaries are in no object.
    ///
    /// ```
    /// use sparselife::{Options, Pattern};
    ///
    /// let bi_block: Pattern = "2ob2o$2ob2o!".parse()?;
    /// assert_eq!(bi_block.objects(&Options::new())?.len(), 2);
    /// assert_eq!(Pattern::builtin("pulsar")?.objects(&Options::new())?.len(), 1);
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    pub fn objects(&self, options: &Options) -> Result<Vec<Self>> {
        let subject = Subject::new(self, options);
        let population = subject.at_start().population();
        if population <= LONGEST_LIST && !Survey::fits(&subject, population) {
            return Err(subject.out_of_memory());
        }
        let all = subject.list(&subject.start).ok_or_else(|| {
            Error::too_large("objects are listed from at most 2^20 cells within 2^58 of each other: crop the pattern")
        })?;
        let span = (SURVEYED_CELLS / population.max(1)).min(OUTPUT_SPAN);
        let mut is_taken: Vec<_> = all.iter().map(|cell| subject.is_boundary(cell)).collect();
        let mut objects = Vec::new();
        each_piece(&Survey::take(&subject, &all, 0, span)?, &mut |object| {
            let cells = subject.cells_of(object, 0);
            let free = |cell| all.binary_search(cell).ok().filter(|&at| !is_taken[at]);
            if let Some(own) = cells.iter().map(free).collect::<Option<Vec<_>>>() {
                own.into_iter().for_each(|at| is_taken[at] = true);
                objects.push(cells);
            }
            Ok(())
        })?;

        // An object that is near active cells may only seem to have been there from the start.
        let rest = all.iter().zip(is_taken).filter(|(_, is_taken)| !is_taken);
        let rest: Vec<_> = rest.map(|(&cell, _)| cell).collect();
        let reach = subject.rule().reach();
        let (touched, mut objects): (Vec<_>, Vec<_>) = objects
            .into_iter()
            .partition(|cells| cells.iter().any(|cell| is_near(&rest, cell.at, reach)));
        let mut rest = [rest, touched.concat()].concat();
        rest.sort_unstable();
        objects.extend(clusters(&rest, |cell| cell.at, &Vec::from_iter(places(&rest)), reach));

        let corner = |cells: &Vec<Cell>| corners(cells).map(|[(x, y), _]| (y, x));
        sort_by_key(&mut objects, corner);
        let placed = |cells: Vec<Cell>| Self {
            cells: Cells::from_iter(cells).translated(&subject.origin.0, &subject.origin.1),
            rule: self.rule.clone(),
            generation: self.generation.clone(),
            ..Self::default()
        };
        Ok(objects.into_iter().map(placed).collect())
    }
}
