//! A curve of any family, and single multiplications on it.

use std::fmt;
use std::io::{ErrorKind, Read};
use std::path::Path;
use std::sync::Arc;

use super::field::Field;
use super::multiples;
use super::registry::{FAMILIES, ask, check_family};
use crate::base::counts::{Counter, Counts, Phase};
use crate::base::element::Element;
use crate::base::error::{Error, Result};
use crate::base::hints::Hints;
use crate::base::method::{Kind, Method};
use crate::base::parse;
use crate::base::report::MulReport;
use crate::family::{AnyCurve, Family, Job, Term};
use crate::family::{Arithmetic, Choice, Setup};

/// A request for kP, or for kP + lQ.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MulRequest {
    /// The method's name.
    pub method: String,
    /// k: decimal, or hex after `0x`. It may be negative, and is reduced modulo the order.
    pub scalar: String,
    /// P, by default the generator. On a binary curve it is a SEC 1 point in hex. Over GF(pⁿ) it
    /// is `X:Y`, each written as an [`Element`](crate::Element) prints, or a [`Vector`](crate::Vector)'s point.
    pub point: Option<String>,
    /// l, for a method that computes kP + lQ.
    pub scalar2: Option<String>,
    /// Q, by default the generator.
    pub point2: Option<String>,
    /// The method's parameter, if not its default.
    pub window: Option<u32>,
    /// The owner's hints for P, in full or in the method's short form. They are checked before
    /// use. A method that needs them and gets none works them out.
    pub hints: Option<Hints>,
    /// Whether to record each point operation.
    pub trace: bool,
    /// The field methods to run on.
    pub arithmetic: Arithmetic,
    /// Where a two-core method divides the scalar, if not at its default: Taverne's n.
    pub split: Option<usize>,
}

impl MulRequest {
    /// A request for a multiple of the generator.
    pub fn new(method: impl Into<String>, scalar: impl Into<String>) -> Self {
        Self {
            method: method.into(),
            scalar: scalar.into(),
            ..Self::default()
        }
    }
}

/// The text of a curve file.
fn read_definition(path: &str) -> Result<String> {
    /// Far more than any definition needs, and a bound on what an endless file can cost.
    const LIMIT: u64 = 1 << 20;
    let refuse = |reason: &dyn fmt::Display| Error::invalid(format!("curve file {path}"), reason);
    let mut bytes = vec![];
    let length = std::fs::File::open(path)
        .and_then(|file| file.take(LIMIT + 1).read_to_end(&mut bytes))
        .map_err(|error| match error.kind() {
            ErrorKind::NotFound => refuse(&"there is no such file"),
            _ => refuse(&error),
        })?;
    if length as u64 > LIMIT {
        return Err(refuse(&"it is larger than the limit of 1 MiB"));
    }
    String::from_utf8(bytes).map_err(|_| refuse(&"it must be JSON, saved as UTF-8"))
}

/// A curve that the lab can work on.
#[derive(Clone)]
pub struct Curve {
    family: &'static dyn Family,
    pub(crate) inner: Arc<dyn AnyCurve>,
}

impl fmt::Debug for Curve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Curve({})", self.name())
    }
}

impl Curve {
    /// A curve by any of its names, in any letter case.
    pub fn named(name: &str) -> Result<Self> {
        let found = ask(|family| family.curve(name));
        let (family, inner) = found.ok_or_else(|| Error::Unknown {
            what: "curve",
            name: name.into(),
            suggestion: (FAMILIES
                .iter()
                .filter_map(|family| family.similar_curve(name)))
            .min_by_key(|similar| strsim::osa_distance(name, similar)),
        })??;
        Ok(Self { family, inner })
    }

    /// The curve that a JSON object defines. Its parameters are checked.
    pub fn from_json(text: &str) -> Result<Self> {
        let invalid = |reason: String| Error::invalid("curve definition", reason);
        // Editors on Windows start a file with a byte-order mark.
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let json =
            serde_json::from_str(text).map_err(|e| invalid(format!("it is not JSON: {e}")))?;
        let (family, inner) = ask(|family| family.curve_from_json(&json)).ok_or_else(|| {
            invalid("it must be an object with `poly` for GF(2^m), or `p` for GF(p^n)".into())
        })??;
        Ok(Self { family, inner })
    }

    /// A curve by its name, or else from the JSON file at that path. No curve's name will ever end
    /// in `.json`, so such a path always means the file. It may have up to 1 MiB.
    pub fn open(name_or_path: &str) -> Result<Self> {
        let path = Path::new(name_or_path);
        let is_path = path.exists() || path.extension().is_some_and(|ext| ext == "json");
        match Self::named(name_or_path) {
            Err(_) if is_path => {
                Self::from_json(&read_definition(name_or_path)?).map_err(|error| match error {
                    Error::Invalid { what: part, reason } => {
                        Error::invalid(format!("{part} in {name_or_path}"), reason)
                    }
                    other => other,
                })
            }
            named => named,
        }
    }

    /// The curve's name.
    pub fn name(&self) -> &str {
        self.inner.name()
    }

    /// The a and b of its equation.
    pub fn coefficients(&self) -> [Element; 2] {
        let law = self.inner.law();
        [law.a, law.b].map(|coefficient| law.f.write(&coefficient))
    }

    /// The field of its coordinates.
    pub fn field(&self) -> Field {
        Field {
            family: self.family,
            inner: self.inner.field(),
        }
    }

    /// The methods that suit the curve or its field.
    pub fn methods(&self) -> Vec<&'static Method> {
        self.family
            .methods()
            .into_iter()
            .filter(|method| self.check(method).is_ok())
            .collect()
    }

    /// Says why a method does not suit the curve or its field with its default window, if it does not.
    pub fn check(&self, method: &Method) -> Result<()> {
        self.check_window(method, method.default_window())
    }

    pub(crate) fn check_window(&self, method: &Method, window: u32) -> Result<()> {
        if method.kind == Kind::Field {
            return self.field().check_window(method, window);
        }
        check_family(self.family, method, self.name())?;
        self.inner
            .suits_window(method, window)
            .map_err(|why| Error::unsuited(method.name, self.name(), why))
    }

    pub(crate) fn varied(&self, setup: &Setup) -> Result<Arc<dyn AnyCurve>> {
        if *setup == Setup::default() {
            Ok(self.inner.clone())
        } else {
            self.inner.varied(setup)
        }
    }

    /// Computes kP or kP + lQ by one method, and counts its field operations.
    pub fn mul(&self, request: &MulRequest) -> Result<MulReport> {
        let job = self.job(request)?;
        let curve = self.varied(&Setup::new(
            &self.field(),
            &request.arithmetic,
            request.split,
        )?)?;
        let split = curve.split(job.method);
        if request.split.is_some() && split.is_none() {
            let reason = format!(
                "`{}` does not divide its scalar between two cores",
                job.method.name
            );
            return Err(Error::invalid("split", reason));
        }
        let counter = Counter::new(request.trace);
        let (x, y) = curve.mul(&job, &counter)?.map(|[x, y]| (x, y)).unzip();
        let mut tally = counter.take();
        if request.trace {
            multiples::name(&*curve, &job.terms, &mut tally.steps)?;
        }
        let precompute = tally.phase(Phase::KnownPoint).clone() + tally.phase(Phase::Precompute);
        let main = tally.phase(Phase::Main).clone();
        Ok(MulReport {
            curve: self.name().into(),
            method: job.method.name,
            window: job.method.window.map(|_| job.window),
            split,
            arithmetic: curve
                .arithmetic()
                .filter(|_| request.arithmetic != Arithmetic::default()),
            x,
            y,
            counts: precompute.clone() + &main,
            precompute,
            main,
            hints: Some(tally.phase(Phase::Hints).clone()).filter(|c| *c != Counts::default()),
            trace: request.trace.then_some(tally.steps),
            digits: request.trace.then_some(tally.digits),
        })
    }

    /// The hints that the owner of a point would publish. `None` is the generator.
    pub fn hints(&self, point: Option<&str>) -> Result<Hints> {
        self.inner.hints(point, None)
    }

    /// The short form of a point's hints: just the bits that one method reads.
    pub fn hints_for(
        &self,
        method: &str,
        window: Option<u32>,
        point: Option<&str>,
    ) -> Result<Hints> {
        let choice = Choice::new(method, window)?;
        if choice.method.kind == Kind::Field {
            return Err(Error::invalid(
                "hints",
                format!("`{}` uses none", choice.method.name),
            ));
        }
        self.check_window(choice.method, choice.window)?;
        self.inner.hints(point, Some(choice))
    }

    /// Checks every bit of hints that came with a point, by working them out again.
    pub fn check_hints(&self, point: Option<&str>, hints: &Hints) -> Result<()> {
        hints.check(&self.hints(point)?, None)
    }

    /// Checks hints that are in full, or in the short form of one method.
    pub fn check_hints_for(
        &self,
        method: &str,
        window: Option<u32>,
        point: Option<&str>,
        hints: &Hints,
    ) -> Result<()> {
        let short = self.hints_for(method, window, point)?;
        hints.check(&self.hints(point)?, Some(&short))
    }

    fn job<'a>(&self, request: &'a MulRequest) -> Result<Job<'a>> {
        let method = Method::named(&request.method)?;
        let misused = |why: &str| Err(Error::invalid("method", format!("`{}` {why}", method.name)));
        match (method.kind, &request.scalar2, &request.point2) {
            (Kind::Field, ..) => {
                return misused("is a field operation, not a point multiplication");
            }
            (Kind::DoubleMul, None, _) => {
                return misused("computes kP + lQ and needs a second scalar");
            }
            (Kind::Mul, Some(_), _) | (Kind::Mul, _, Some(_)) => {
                return misused(
                    "computes kP alone; a second scalar or point needs a double-mul method",
                );
            }
            _ => {}
        }
        let window = method.window_or_default(request.window)?;
        self.check_window(method, window)?;
        if let Some(hints) = &request.hints {
            self.check_hints_for(method.name, request.window, request.point.as_deref(), hints)?;
        }
        let order = self.inner.order();
        let term = |what, scalar: &str, point: &'a Option<String>| {
            Ok(Term {
                scalar: parse::scalar(what, scalar, &order)?,
                point: point.as_deref(),
            })
        };
        let mut terms = vec![term("scalar", &request.scalar, &request.point)?];
        if let Some(scalar) = &request.scalar2 {
            terms.push(term("second scalar", scalar, &request.point2)?);
        }
        Ok(Job {
            method,
            window,
            terms,
            hints: request.hints.as_ref(),
        })
    }
}

impl Field {
    /// A field by its parameters, such as the exponents `167,6,0`, or the field of any curve that
    /// [`Curve::open`] finds.
    pub fn open(description: &str) -> Result<Self> {
        match ask(|family| family.field(description)) {
            Some(found) => found.map(|(family, inner)| Self { family, inner }),
            None => Curve::open(description).map(|curve| curve.field()),
        }
    }
}
