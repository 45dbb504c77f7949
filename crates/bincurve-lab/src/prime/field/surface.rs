//! A field as the lab's commands see it: operands as text, counts and timed workloads.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use num_bigint::BigUint;

use super::chosen::Chosen;
use super::extension::Extension;
use super::methods;
use super::operation::{self, Domain, Operation};
use super::subfield::{self, Runtime};
use super::{El, Encoding, Field, Methods, Parameters};
use crate::base::clock::{FEW_INPUTS, MANY_INPUTS, Workload, rotating};
use crate::base::counts::Runs;
use crate::base::counts::{Counter, Op};
use crate::base::element::Element;
use crate::base::error::{Error, Result};
use crate::base::method::Method;
use crate::base::random::Random;
use crate::family::Setup;
use crate::family::{self, AnyField, Calculator, Suitability, edge_rows};
use crate::prime::parameters::MAX_DEGREE;
use crate::prime::text;

/// One instance that is wide enough for every field does all the counting of subfield operations.
type Counted =
    Extension<subfield::Counting<Runtime<9, 19>>, { 9 * MAX_DEGREE }, { MAX_DEGREE + 1 }>;

/// The coefficients of the two operands of [`Methods::apply`].
type Operands = [Vec<BigUint>; 2];

pub struct PrimeField<const W: usize> {
    name: String,
    pub parameters: Parameters,
    pub arithmetic: Arc<dyn Field<W>>,
    methods: Arc<dyn Methods<W> + Send + Sync>,
    vector: bool,
    counted: OnceLock<Mutex<Counted>>,
}

impl<const W: usize> PrimeField<W> {
    pub(super) fn new(
        parameters: &Parameters,
        arithmetic: Arc<dyn Field<W>>,
        methods: Arc<dyn Methods<W> + Send + Sync>,
        vector: bool,
    ) -> Self {
        let (name, parameters) = (text::field_name(parameters), parameters.clone());
        Self {
            name,
            parameters,
            arithmetic,
            methods,
            vector,
            counted: OnceLock::new(),
        }
    }

    /// The same field, with its curves' arithmetic on the chosen methods.
    pub fn with(self: &Arc<Self>, setup: &Setup) -> Result<Arc<Self>> {
        if [setup.multiplier, setup.inverter, setup.solver] == [None; 3] {
            return Ok(self.clone());
        }
        let chosen = Chosen::new(
            self.arithmetic.clone(),
            self.methods.clone(),
            &self.parameters,
            setup,
        )?;
        Ok(Arc::new(Self::new(
            &self.parameters,
            Arc::new(chosen),
            self.methods.clone(),
            self.vector,
        )))
    }

    /// Runs a method on the real back end.
    pub fn apply(&self, operation: Operation, [a, b]: &Operands) -> Vec<BigUint> {
        let methods = &self.methods;
        methods.store(&methods.apply(operation, &methods.load(a), &methods.load(b)))
    }

    /// Runs a method over the counting subfield, unless it is a kernel that has no subfield.
    fn count(&self, operation: Operation, [a, b]: &Operands, counter: &Counter) {
        counter.count(operation.signature().1, 1);
        if matches!(
            operation,
            Operation::P224(_) | Operation::Extension(operation::Extension::Vector)
        ) {
            return;
        }
        let field = self.counted.get_or_init(|| {
            let subfield = subfield::Counting::new(Runtime::new(&self.parameters));
            Mutex::new(Counted::new(subfield, &self.parameters, None))
        });
        let field = field.lock().unwrap_or_else(PoisonError::into_inner);
        field.apply(operation, &field.load(a), &field.load(b));
        for (name, count) in field.subfield.take() {
            if count > 0 {
                counter.count(Op::Other(name), count);
            }
        }
    }

    /// Times something on elements of the field's fastest arithmetic.
    pub fn arithmetic_workload(
        &self,
        domain: Domain,
        op: fn(&dyn Field<W>, &El<W>, &El<W>) -> El<W>,
    ) -> Workload<'_> {
        let field = &*self.arithmetic;
        rotating(self.inputs(field, domain, 0), move |[a, b]| op(field, a, b))
    }

    fn inputs(&self, encoding: &dyn Encoding<W>, domain: Domain, seed: u64) -> Vec<[El<W>; 2]> {
        let operands = random_operands(&self.parameters, domain, seed).take(inputs_for(domain));
        operands
            .map(|[a, b]| [encoding.load(&a), encoding.load(&b)])
            .collect()
    }
}

/// How many inputs take turns. Only the inversions branch on theirs.
pub(super) fn inputs_for(domain: Domain) -> usize {
    match domain {
        Domain::Nonzero | Domain::NonzeroConstant => MANY_INPUTS,
        Domain::Any | Domain::Unreduced => FEW_INPUTS,
    }
}

/// Seeded operands for a method, without end. Those of an inversion have full degree, as in the paper.
pub(super) fn random_operands(
    field: &Parameters,
    domain: Domain,
    seed: u64,
) -> impl Iterator<Item = Operands> {
    let (Parameters { p, n, .. }, mut random) = (field, Random::seeded(2, seed));
    let len = if domain == Domain::NonzeroConstant {
        1
    } else {
        *n
    };
    let mut element = move || {
        let mut coefficients: Vec<_> = (1..len).map(|_| random.below(p)).collect();
        coefficients.push(random.below(&(p - 1u8)) + 1u8);
        coefficients
    };
    std::iter::repeat_with(move || [element(), element()])
}

/// What [`AnyField::operands`] gives.
pub(super) fn vector_operands<'a>(
    field: &'a Parameters,
    method: &Method,
    seed: u64,
) -> Result<family::Operands<'a>> {
    let (domain, count) = (
        methods::operation(method)?.signature().0,
        usize::from(method.operands),
    );
    let (Parameters { p, n, .. }, one) = (field, BigUint::from(1u8));
    let mut numbers = vec![BigUint::ZERO, one.clone(), p - 1u8];
    if *n > 1 && domain != Domain::NonzeroConstant {
        numbers.extend([p.pow(*n as u32 - 1), field.size() - 1u8]);
    }
    let nonzero = usize::from(matches!(domain, Domain::Nonzero | Domain::NonzeroConstant));
    let edges: Vec<_> = numbers[nonzero..]
        .iter()
        .map(|number| field.digits(number))
        .collect();
    let mut rows = edge_rows(&edges, count);
    let mut digits = text::hex_width(field);
    if domain == Domain::Unreduced {
        rows.push(vec![vec![(one << (2 * p.bits())) - 1u8; *n]]);
        digits *= 2;
    }
    let random = random_operands(field, domain, seed).map(move |[a, b]| match domain {
        Domain::Unreduced => vec![
            a.iter()
                .zip(b)
                .map(|(high, low)| (high << p.bits()) + low)
                .collect(),
        ],
        _ => [a, b][..count].to_vec(),
    });
    let written = move |mut operand: Vec<BigUint>| {
        operand.resize(*n, BigUint::ZERO);
        let hex = operand
            .iter()
            .rev()
            .map(|c| format!("{c:0digits$x}"))
            .collect();
        (text::element(&operand).to_string(), hex)
    };
    Ok(Box::new(
        rows.into_iter()
            .chain(random)
            .map(move |row| row.into_iter().map(written).collect()),
    ))
}

/// The operands of a method, as the user wrote them.
pub(super) fn read_operands(
    field: &Parameters,
    domain: Domain,
    operands: &[&str],
) -> Result<Operands> {
    let Parameters { p, n, .. } = field;
    if domain == Domain::Unreduced {
        let (unit, wide) = (BigUint::from(1u8) << p.bits(), text::list(operands[0]));
        let wide = text::naturals("operand", &wide, *n, 2 * p.bits())?;
        return Ok([
            wide.iter().map(|c| c / &unit).collect(),
            wide.iter().map(|c| c % &unit).collect(),
        ]);
    }
    let mut read = Operands::default();
    for ((read, operand), what) in read
        .iter_mut()
        .zip(operands)
        .zip(["operand", "second operand"])
    {
        *read = text::coefficients(what, &text::list(operand), field)?;
    }
    match (domain, read[0].iter().rposition(|c| *c != BigUint::ZERO)) {
        (Domain::Nonzero | Domain::NonzeroConstant, None) => {
            Err(Error::invalid("operand", "zero has no inverse"))
        }
        (Domain::NonzeroConstant, Some(1..)) => Err(Error::invalid(
            "operand",
            "a subfield inversion takes a constant: give one coefficient",
        )),
        _ => Ok(read),
    }
}

impl<const W: usize> AnyField for PrimeField<W> {
    fn name(&self) -> &str {
        &self.name
    }

    fn suits(&self, method: &Method) -> Suitability {
        let operation = methods::operation(method).map_err(|error| error.to_string())?;
        operation.suits(&self.parameters, self.vector)
    }

    fn calculator(&self) -> Option<&dyn Calculator> {
        Some(self)
    }

    fn hex(&self, element: &Element) -> String {
        text::packed_hex(element, &self.parameters)
    }

    fn operands(&self, method: &'static Method, seed: u64) -> Result<family::Operands<'_>> {
        vector_operands(&self.parameters, method, seed)
    }

    fn run(
        &self,
        method: &'static Method,
        _: u32,
        operands: &[&str],
        counter: &Counter,
    ) -> Result<Element> {
        let operation = methods::operation(method)?;
        let operands = read_operands(&self.parameters, operation.signature().0, operands)?;
        self.count(operation, &operands, counter);
        Ok(text::element(&self.apply(operation, &operands)))
    }

    fn workload(&self, method: &'static Method, _: u32, seed: u64) -> Result<Workload<'_>> {
        let (operation, methods) = (methods::operation(method)?, &*self.methods);
        let inputs = self.inputs(methods, operation.signature().0, seed);
        Ok(rotating(inputs, move |[a, b]| {
            methods.apply(operation, a, b)
        }))
    }

    fn runs(&self, method: &'static Method, _: u32, seed: u64) -> Result<Runs<'_>> {
        let (operation, counter) = (methods::operation(method)?, Counter::default());
        let operands = random_operands(&self.parameters, operation.signature().0, seed);
        Ok(Box::new(operands.map(move |operands| {
            self.count(operation, &operands, &counter);
            counter.take().online()
        })))
    }
}
