//! The names and identifiers of the standard curves. Their parameters are in the arithmetic crate.

use bincurve_arith::{Group, curves};

use super::{Curve, Inner, Standing};
use crate::text::chars;
use crate::{Error, Result};

pub(super) struct Named {
    pub name: &'static str,
    /// Empty if there is none.
    pub oid: &'static str,
    pub standing: Standing,
    pub tuned: bool,
    pub aliases: &'static [&'static str],
    /// `None` if the curve is left out of the build.
    group: Option<&'static Group>,
}

impl Named {
    /// Whether `text` is one of the curve's names, or its OID.
    pub fn is_called(&self, text: &str) -> bool {
        let is_name = |name: &&str| chars::same_name(name, text);
        let is_oid = !self.oid.is_empty() && self.oid == chars::trim_name(text);
        is_oid || is_name(&self.name) || self.aliases.iter().any(is_name)
    }

    pub fn curve(&'static self) -> Result<Curve> {
        let group = self.group.ok_or(Error::CurveNotBuilt { name: self.name })?;
        Ok(Curve(Inner::Named(self, group)))
    }
}

/// Stands for every curve that has no name.
pub(super) static CUSTOM: Named = Named {
    name: "custom",
    oid: "",
    standing: Standing::Custom,
    tuned: false,
    aliases: &[],
    group: None,
};

/// Each row is a static of its own, so that a program that names one curve links only that one.
macro_rules! table {
    (@group $id:ident) => { curves::$id };
    (@group $id:ident $twin:ident) => { curves::$twin };
    ($($id:ident $(= $twin:ident)?, $name:literal, $oid:literal, $standing:ident, $tuned:literal, $aliases:expr;)*) => {
        $(pub(super) static $id: Named = Named {
            name: $name,
            oid: $oid,
            standing: Standing::$standing,
            tuned: $tuned,
            aliases: &$aliases,
            group: table!(@group $id $($twin)?),
        };)*

        /// A curve that repeats another comes after it.
        pub(super) static ALL: &[&Named] = &[$(&$id),*];

        const BUILT_COUNT: usize = 0 $(+ table!(@group $id $($twin)?).is_some() as usize)*;
    };
}

/// The rows of [`ALL`] that are in this build. Firmware that searches these links no others.
pub(super) static BUILT: [&Named; BUILT_COUNT] = {
    let (mut built, mut row, mut count) = ([&CUSTOM; BUILT_COUNT], 0, 0);
    while row < ALL.len() {
        if ALL[row].group.is_some() {
            built[count] = ALL[row];
            count += 1;
        }
        row += 1;
    }
    built
};

// Constant (= the curve that it repeats), name, OID, standing, tuned, other names.
table! {
    SECT113R1, "sect113r1", "1.3.132.0.4", Legacy, false, ["ansit113r1", "ansix9t113r1"];
    SECT113R2, "sect113r2", "1.3.132.0.5", Legacy, false, ["ansit113r2", "ansix9t113r2"];
    SECT131R1, "sect131r1", "1.3.132.0.22", Legacy, false, ["ansit131r1", "ansix9t131r1"];
    SECT131R2, "sect131r2", "1.3.132.0.23", Legacy, false, ["ansit131r2", "ansix9t131r2"];
    SECT163K1, "sect163k1", "1.3.132.0.1", Disallowed, true, ["K-163", "nistk163", "ansit163k1", "ansix9t163k1"];
    SECT163R1, "sect163r1", "1.3.132.0.2", Legacy, false, ["ansit163r1", "ansix9t163r1"];
    SECT163R2, "sect163r2", "1.3.132.0.15", Disallowed, true, ["B-163", "nistb163", "ansit163r2", "ansix9t163r2"];
    SECT193R1, "sect193r1", "1.3.132.0.24", Legacy, false, ["ansit193r1", "ansix9t193r1"];
    SECT193R2, "sect193r2", "1.3.132.0.25", Legacy, false, ["ansit193r2", "ansix9t193r2"];
    SECT233K1, "sect233k1", "1.3.132.0.26", Deprecated, true, ["K-233", "nistk233", "ansit233k1", "ansix9t233k1"];
    SECT233R1, "sect233r1", "1.3.132.0.27", Deprecated, true, ["B-233", "nistb233", "ansit233r1", "ansix9t233r1"];
    SECT239K1, "sect239k1", "1.3.132.0.3", Legacy, false, ["ansit239k1", "ansix9t239k1"];
    SECT283K1, "sect283k1", "1.3.132.0.16", Deprecated, true, ["K-283", "nistk283", "ansit283k1", "ansix9t283k1"];
    SECT283R1, "sect283r1", "1.3.132.0.17", Deprecated, true, ["B-283", "nistb283", "ansit283r1", "ansix9t283r1"];
    SECT409K1, "sect409k1", "1.3.132.0.36", Deprecated, true, ["K-409", "nistk409", "ansit409k1", "ansix9t409k1"];
    SECT409R1, "sect409r1", "1.3.132.0.37", Deprecated, true, ["B-409", "nistb409", "ansit409r1", "ansix9t409r1"];
    SECT571K1, "sect571k1", "1.3.132.0.38", Deprecated, true, ["K-571", "nistk571", "ansit571k1", "ansix9t571k1"];
    SECT571R1, "sect571r1", "1.3.132.0.39", Deprecated, true, ["B-571", "nistb571", "ansit571r1", "ansix9t571r1"];
    C2PNB163V1, "c2pnb163v1", "1.2.840.10045.3.0.1", Legacy, false, [];
    C2PNB163V2, "c2pnb163v2", "1.2.840.10045.3.0.2", Legacy, false, [];
    C2PNB163V3, "c2pnb163v3", "1.2.840.10045.3.0.3", Legacy, false, [];
    C2PNB176V1, "c2pnb176v1", "1.2.840.10045.3.0.4", CompositeDegree, false, [];
    C2TNB191V1, "c2tnb191v1", "1.2.840.10045.3.0.5", Legacy, false, [];
    C2TNB191V2, "c2tnb191v2", "1.2.840.10045.3.0.6", Legacy, false, [];
    C2TNB191V3, "c2tnb191v3", "1.2.840.10045.3.0.7", Legacy, false, [];
    C2PNB208W1, "c2pnb208w1", "1.2.840.10045.3.0.10", CompositeDegree, false, [];
    C2TNB239V1, "c2tnb239v1", "1.2.840.10045.3.0.11", Legacy, false, [];
    C2TNB239V2, "c2tnb239v2", "1.2.840.10045.3.0.12", Legacy, false, [];
    C2TNB239V3, "c2tnb239v3", "1.2.840.10045.3.0.13", Legacy, false, [];
    C2PNB272W1, "c2pnb272w1", "1.2.840.10045.3.0.16", CompositeDegree, false, [];
    C2PNB304W1, "c2pnb304w1", "1.2.840.10045.3.0.17", CompositeDegree, false, [];
    C2TNB359V1, "c2tnb359v1", "1.2.840.10045.3.0.18", Legacy, false, [];
    C2PNB368W1, "c2pnb368w1", "1.2.840.10045.3.0.19", CompositeDegree, false, [];
    C2TNB431R1, "c2tnb431r1", "1.2.840.10045.3.0.20", Legacy, false, [];
    WAP_WSG_IDM_ECID_WTLS1, "wap-wsg-idm-ecid-wtls1", "2.23.43.1.4.1", Legacy, false, ["wtls1"];
    WTLS3 = SECT163K1, "wap-wsg-idm-ecid-wtls3", "2.23.43.1.4.3", Legacy, true, ["wtls3"];
    WTLS4 = SECT113R1, "wap-wsg-idm-ecid-wtls4", "2.23.43.1.4.4", Legacy, false, ["wtls4"];
    WTLS5 = C2PNB163V1, "wap-wsg-idm-ecid-wtls5", "2.23.43.1.4.5", Legacy, false, ["wtls5"];
    WTLS10 = SECT233K1, "wap-wsg-idm-ecid-wtls10", "2.23.43.1.4.10", Legacy, true, ["wtls10"];
    WTLS11 = SECT233R1, "wap-wsg-idm-ecid-wtls11", "2.23.43.1.4.11", Legacy, true, ["wtls11"];
    DSTU4145_M163_PB, "dstu4145-m163-pb", "1.2.804.2.1.1.1.1.3.1.1.2.0", Dstu, false, ["DSTU_PB_163", "uacurve0"];
    DSTU4145_M167_PB, "dstu4145-m167-pb", "1.2.804.2.1.1.1.1.3.1.1.2.1", Dstu, false, ["DSTU_PB_167", "uacurve1"];
    DSTU4145_M173_PB, "dstu4145-m173-pb", "1.2.804.2.1.1.1.1.3.1.1.2.2", Dstu, false, ["DSTU_PB_173", "uacurve2"];
    DSTU4145_M179_PB, "dstu4145-m179-pb", "1.2.804.2.1.1.1.1.3.1.1.2.3", Dstu, false, ["DSTU_PB_179", "uacurve3"];
    DSTU4145_M191_PB, "dstu4145-m191-pb", "1.2.804.2.1.1.1.1.3.1.1.2.4", Dstu, false, ["DSTU_PB_191", "uacurve4"];
    DSTU4145_M233_PB, "dstu4145-m233-pb", "1.2.804.2.1.1.1.1.3.1.1.2.5", Dstu, false, ["DSTU_PB_233", "uacurve5"];
    DSTU4145_M257_PB, "dstu4145-m257-pb", "1.2.804.2.1.1.1.1.3.1.1.2.6", Dstu, true, ["DSTU_PB_257", "uacurve6"];
    DSTU4145_M307_PB, "dstu4145-m307-pb", "1.2.804.2.1.1.1.1.3.1.1.2.7", Dstu, false, ["DSTU_PB_307", "uacurve7"];
    DSTU4145_M367_PB, "dstu4145-m367-pb", "1.2.804.2.1.1.1.1.3.1.1.2.8", Dstu, false, ["DSTU_PB_367", "uacurve8"];
    DSTU4145_M431_PB, "dstu4145-m431-pb", "1.2.804.2.1.1.1.1.3.1.1.2.9", Dstu, true, ["DSTU_PB_431", "uacurve9"];
    CURVE2251, "curve2251", "", Research, true, ["EBACS_B251"];
}
