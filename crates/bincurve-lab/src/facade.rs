//! Curves and fields chosen at run time, and the requests that they take.

use std::fmt;
use std::io::{ErrorKind, Read};
use std::path::Path;
use std::sync::Arc;

use crate::FAMILIES;
use crate::counts::{Counter, Counts, Phase};
use crate::error::{Error, Result};
use crate::family::{AnyCurve, AnyField, Family, Job, Term};
use crate::hints::Hints;
use crate::parse;
use crate::registry::{Kind, Method};
use crate::report::{FieldReport, MulReport};

/// A request for kP, or for kP + lQ.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MulRequest {
    /// The method's name.
    pub method: String,
    /// k: decimal, or hex after `0x`. It may be negative, and is reduced modulo the order.
    pub scalar: String,
    /// P, by default the generator. On a binary curve it is a SEC 1 point in hex. Over GF(pⁿ) it
    /// is `X:Y`, each written as an [`Element`](crate::Element) prints.
    pub point: Option<String>,
    /// l, for a method that computes kP + lQ.
    pub scalar2: Option<String>,
    /// Q, by default the generator.
    pub point2: Option<String>,
    /// The method's parameter, if not its default.
    pub window: Option<u32>,
    /// The owner's hints for P, which are checked before use. A method that needs them and gets
    /// none works them out.
    pub hints: Option<Hints>,
    /// Whether to record each point operation.
    pub trace: bool,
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

/// A request for one field operation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FieldRequest {
    /// The method's name.
    pub method: String,
    /// The first operand, written as an [`Element`](crate::Element) prints.
    pub a: String,
    /// The second operand, if the method takes two.
    pub b: Option<String>,
    /// The method's parameter, if not its default.
    pub window: Option<u32>,
}

impl FieldRequest {
    /// A request with one operand.
    pub fn new(method: impl Into<String>, a: impl Into<String>) -> Self {
        Self {
            method: method.into(),
            a: a.into(),
            ..Self::default()
        }
    }
}

/// Asks each family, and takes a refusal only if none succeeds: to the binary family, P-224 is a
/// curve of the wrong kind.
fn ask<T>(
    question: impl Fn(&dyn Family) -> Option<Result<T>>,
) -> Option<Result<(&'static dyn Family, T)>> {
    let answer =
        |&family: &&'static dyn Family| Some(question(family)?.map(|found| (family, found)));
    FAMILIES
        .iter()
        .filter_map(answer)
        .min_by_key(Result::is_err)
}

/// Refuses a method of another family, or a copy of one that the caller has changed.
fn check_family(family: &dyn Family, method: &Method, subject: &str) -> Result<()> {
    match FAMILIES
        .iter()
        .find(|owner| owner.methods().contains(&method))
    {
        Some(owner) if owner.name() != family.name() => Err(Error::unsuited(
            method.name,
            subject,
            format!("it is a method for {}", owner.name()),
        )),
        Some(_) => Ok(()),
        None => {
            let reason = format!("this `{}` is not one of the lab's", method.name);
            Err(Error::invalid("method", reason))
        }
    }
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
    /// in `.json`, so such a path always means the file.
    pub fn open(name_or_path: &str) -> Result<Self> {
        /// Far more than any definition needs, and a bound on what an endless file can cost.
        const LIMIT: u64 = 1 << 20;
        let path = Path::new(name_or_path);
        let is_path = path.exists() || path.extension().is_some_and(|ext| ext == "json");
        match Self::named(name_or_path) {
            Err(_) if is_path => {
                let what = format!("curve file {name_or_path}");
                let mut text = String::new();
                std::fs::File::open(path)
                    .and_then(|file| file.take(LIMIT).read_to_string(&mut text))
                    .map_err(|error| match error.kind() {
                        ErrorKind::InvalidData => {
                            Error::invalid(&what, "it must be JSON, saved as UTF-8")
                        }
                        ErrorKind::NotFound => Error::invalid(&what, "there is no such file"),
                        _ => Error::invalid(&what, error),
                    })?;
                Self::from_json(&text).map_err(|error| match error {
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
        if method.kind == Kind::Field {
            return self.field().check(method);
        }
        self.check_window(method, method.default_window())
    }

    fn check_window(&self, method: &Method, window: u32) -> Result<()> {
        check_family(self.family, method, self.name())?;
        self.inner
            .suits_window(method, window)
            .map_err(|why| Error::unsuited(method.name, self.name(), why))
    }

    /// Computes kP or kP + lQ by one method, and counts its field operations.
    pub fn mul(&self, request: &MulRequest) -> Result<MulReport> {
        let job = self.job(request)?;
        let counter = Counter::new(request.trace);
        let (x, y) = self.inner.mul(&job, &counter)?.map(|[x, y]| (x, y)).unzip();
        let tally = counter.take();
        let precompute = tally.phase(Phase::KnownPoint).clone() + tally.phase(Phase::Precompute);
        let main = tally.phase(Phase::Main).clone();
        Ok(MulReport {
            curve: self.name().into(),
            method: job.method.name,
            window: job.method.window.map(|_| job.window),
            x,
            y,
            counts: precompute.clone() + &main,
            precompute,
            main,
            hints: Some(tally.phase(Phase::Hints).clone()).filter(|c| *c != Counts::default()),
            trace: request.trace.then_some(tally.steps),
        })
    }

    /// The hints that the owner of a point would publish. `None` is the generator.
    pub fn hints(&self, point: Option<&str>) -> Result<Hints> {
        self.inner.hints(point)
    }

    /// Checks every bit of hints that came with a point, by working them out again.
    pub fn check_hints(&self, point: Option<&str>, hints: &Hints) -> Result<()> {
        hints.check(&self.hints(point)?)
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
            self.check_hints(request.point.as_deref(), hints)?;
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

/// A finite field that the lab can work in.
#[derive(Clone)]
pub struct Field {
    family: &'static dyn Family,
    inner: Arc<dyn AnyField>,
}

impl fmt::Debug for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Field({})", self.name())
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

    /// The field's name.
    pub fn name(&self) -> &str {
        self.inner.name()
    }

    /// The field methods that suit the field.
    pub fn methods(&self) -> Vec<&'static Method> {
        self.family
            .methods()
            .into_iter()
            .filter(|method| self.check(method).is_ok())
            .collect()
    }

    /// Says why a method does not suit the field with its default window, if it does not.
    pub fn check(&self, method: &Method) -> Result<()> {
        self.check_window(method, method.default_window())
    }

    fn check_window(&self, method: &Method, window: u32) -> Result<()> {
        if method.kind != Kind::Field {
            let reason = format!(
                "`{}` is a point multiplication, not a field operation",
                method.name
            );
            return Err(Error::invalid("method", reason));
        }
        check_family(self.family, method, self.name())?;
        self.inner
            .suits_window(method, window)
            .map_err(|why| Error::unsuited(method.name, self.name(), why))
    }

    /// Runs one field operation, and counts its parts.
    pub fn run(&self, request: &FieldRequest) -> Result<FieldReport> {
        let method = Method::named(&request.method)?;
        let window = method.window_or_default(request.window)?;
        self.check_window(method, window)?;
        let operands: Vec<&str> = [&request.a]
            .into_iter()
            .chain(&request.b)
            .map(String::as_str)
            .collect();
        if operands.len() != usize::from(method.operands) {
            let reason = format!(
                "`{}` takes {}, not {}",
                method.name,
                method.operands,
                operands.len()
            );
            return Err(Error::invalid("operands", reason));
        }
        let counter = Counter::default();
        let result = self.inner.run(method, window, &operands, &counter)?;
        Ok(FieldReport {
            field: self.name().into(),
            method: method.name,
            window: method.window.map(|_| window),
            result,
            counts: counter.take().online(),
        })
    }
}
