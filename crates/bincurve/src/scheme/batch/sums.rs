//! Sums of many multiples.

use alloc::vec;

use bincurve_arith::{Affine, words};

use crate::base::chunks::in_chunks;
use crate::{Curve, Error, Point, Result, Scalar};

impl Curve {
    /// The sum of `scalars[i]` times `points[i]`, for public scalars and points.
    ///
    /// Fails if the lists differ in length, or if anything in them is on another curve.
    pub fn msm_vartime(&self, scalars: &[Scalar], points: &[Point]) -> Result<Point> {
        if scalars.len() != points.len() {
            return Err(Error::CountMismatch);
        }
        let zero = self.infinity()?;
        // The cost of each term falls as a chunk grows, so each thread takes just one.
        let sums = in_chunks(points.len(), usize::MAX, |range| {
            // Checking the curves on the way saves a sweep through memory.
            let mut outcome = Ok(());
            let terms = scalars[range.clone()]
                .iter()
                .zip(&points[range])
                .map(
                    |(k, p)| match self.same(&k.curve).and_then(|()| self.same(&p.curve)) {
                        Ok(()) => (&k.value, &p.affine),
                        Err(error) => {
                            outcome = Err(error);
                            (&words::ZERO, &Affine::INFINITY)
                        }
                    },
                );
            let sum = self.group().msm_vartime(zero.backend, terms);
            vec![outcome.map(|()| zero.with(sum))]
        });
        sums.into_iter()
            .try_fold(zero, |total, sum| total.add(&sum?))
    }
}
