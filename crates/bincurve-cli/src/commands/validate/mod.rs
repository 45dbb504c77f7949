//! `validate`: many files of any format, on all cores.

mod extract;
mod files;
mod ordered;
mod print;

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;

use bincurve::document::{self, Extracted, Source};
use bincurve::limits::MAX_BUNDLE_LEN;
use bincurve::pki::{Report, Trust, Verdict};
use bincurve::{Certificate, Time};
use clap::Args;

use self::extract::Folder;
use self::print::{Printer, Style};
use crate::failure::{About, Failure, Result, warn};
use crate::input::Input;
use crate::keys::KeyOptions;
use crate::progress::Progress;
use crate::trust::{TrustOptions, hint};

/// How many reports may wait for each core.
const AHEAD: usize = 16;

/// Give the verdict on signed files of any format, and on folders of them
///
/// It takes CAdES (.p7s), XAdES, PAdES and ASiC, and tells them by their content. The exit status is
/// 0 if every file passes, 1 if any fails, and otherwise 2.
#[derive(Args)]
pub struct Validate {
    /// Signed files, and folders to search; - is standard input
    #[arg(required = true)]
    path: Vec<PathBuf>,
    /// The document of one detached signature [default: x.pdf for x.pdf.p7s, in the same folder]
    #[arg(long, value_name = "FILE")]
    content: Option<Input>,
    /// The certificate of one who must have signed; may be repeated
    #[arg(long)]
    cert: Vec<Input>,
    /// Open envelopes on the way with this key or key store
    #[arg(long)]
    key: Option<Input>,
    /// Save the documents of each file that passes in DIR. No file is replaced
    #[arg(long, value_name = "DIR")]
    extract: Option<PathBuf>,
    /// Check only that the signatures hold, whoever made them, and give no verdict
    #[arg(long, conflicts_with_all = ["trust", "csv"])]
    signatures_only: bool,
    /// Accept a CAdES signature over the text with its line ends changed to CRLF
    #[arg(long)]
    text: bool,
    /// Accept a time-stamp alone, which shows that data existed, not that anyone signed it
    #[arg(long)]
    time_stamp: bool,
    /// Print one report on each line, in JSON
    #[arg(long, conflicts_with = "csv")]
    json: bool,
    /// Print one row for each signer, for a spreadsheet
    #[arg(long)]
    csv: bool,
    #[command(flatten)]
    trust: TrustOptions,
    #[command(flatten)]
    keys: KeyOptions,
}

impl Validate {
    pub fn run(self) -> Result {
        self.trust.refuse_without_anchors()?;
        if self.key.is_none() {
            self.keys.refuse_without("--key")?;
        }
        let signers = (self.cert.iter())
            .map(|file| Certificate::load(&file.read_up_to(MAX_BUNDLE_LEN)?).about(file))
            .collect::<Result<Vec<_>>>()?;
        let trust = self.trust.load(self.keys.allow_custom_curve)?;
        let store = self
            .key
            .as_ref()
            .map(|file| self.keys.store(file))
            .transpose()?;
        let paths = self.signed_files()?;
        let mut folder = self.extract.as_deref().map(Folder::new).transpose()?;

        let mut request = document::Validate::new(&trust);
        (request.signers, request.signatures_only) = (&signers, self.signatures_only);
        (request.text, request.time_stamp) = (self.text, self.time_stamp);
        (request.at, request.keys) = (self.trust.at, store.as_ref());
        request.extract = folder.is_some();
        let style = match () {
            () if self.json => Style::Json,
            () if self.csv => Style::Csv,
            () if paths.len() == 1 => Style::Whole,
            () => Style::Line,
        };
        let (options, content) = (&self.trust, self.content.as_ref());
        let check = |path: &PathBuf| {
            let (report, contents) = check(request, path, content, options).unwrap_or_else(|why| {
                let name = path.to_string_lossy();
                (Report::unreadable(Some(&name), why.message()), Vec::new())
            });
            (style.render(&report), report, contents)
        };

        let mut printer = Printer::new(style)?;
        let mut progress = Progress::steps(paths.len() as u64);
        let (mut counts, mut worst, mut is_unsaved) = ([0; 3], None::<Report>, false);
        let mut detached = 0;
        // A result that waits holds its documents too, in memory or in an open file.
        let ahead = if request.extract { 2 } else { AHEAD };
        ordered::map(&paths, ahead, check, |(text, report, contents)| {
            progress.suspend(|| printer.print(&text))?;
            progress.advance(1);
            if let Some(folder) = &mut folder {
                detached += usize::from(contents.is_empty() && report.outcome() == Verdict::Passed);
                let saved = contents
                    .iter()
                    .try_for_each(|each| folder.save(each, report.file()));
                is_unsaved |= saved
                    .map_err(|why| progress.suspend(|| why.report()))
                    .is_err();
            }
            counts[report.outcome() as usize] += 1;
            if worst
                .as_ref()
                .is_none_or(|worst| report.outcome() > worst.outcome())
            {
                worst = Some(report);
            }
            Ok(())
        })?;
        drop(progress);
        printer.finish()?;
        if detached > 0 {
            warn(format_args!(
                "the documents of detached signatures are not copied; such files that passed: {detached}"
            ));
        }

        let worst = worst.expect("there is a file");
        let name = bincurve::escape(worst.file().unwrap_or("standard input"));
        let outcome = self.trust.outcome(&worst, &name).map_err(|failure| {
            hint(&worst, &self.trust)
                .into_iter()
                .fold(failure, Failure::hint)
        });
        let [passed, unsure, failed] = [Verdict::Passed, Verdict::Indeterminate, Verdict::Failed]
            .map(|each| counts[each as usize]);
        match paths.len() {
            1 => outcome,
            _ => outcome.about(format_args!(
                "{failed} failed, {unsure} indeterminate and {passed} passed"
            )),
        }?;
        Failure::status(if is_unsaved {
            crate::failure::UNUSABLE
        } else {
            0
        })
    }

    /// The files to report on: all but the documents of detached signatures.
    fn signed_files(&self) -> Result<Vec<PathBuf>> {
        let mut paths = files::list(&self.path);
        match (paths.len(), &self.content) {
            (0, _) => return Err(Failure::unusable("there is no file to validate")),
            (1, _) => return Ok(paths),
            (_, Some(_)) => {
                return Err(Failure::unusable(
                    "--content is the document of one signature",
                ));
            }
            (_, None) => {}
        }
        let (mut documents, mut signatures) = (BTreeSet::new(), BTreeSet::new());
        let find = |path: &PathBuf| {
            (
                path.clone(),
                files::may_be_detached(path).then(|| wanted_by(path)),
            )
        };
        ordered::map(&paths, AHEAD, find, |(path, wanted)| {
            let wanted = wanted.unwrap_or_default();
            signatures.extend((!wanted.is_empty()).then_some(path));
            documents.extend(wanted);
            Ok(())
        })?;
        // Signatures that name each other must not hide each other.
        paths.retain(|path| !documents.contains(path) || signatures.contains(path));
        Ok(paths)
    }
}

/// The files beside a signature that it names as its documents.
fn wanted_by(path: &Path) -> Vec<PathBuf> {
    let (nobody, wanted) = (Trust::new(), Mutex::new(Vec::new()));
    let note = |name: &str| {
        wanted
            .lock()
            .expect("nothing panics")
            .extend(files::beside(path, name));
        Ok(None)
    };
    let mut request = document::Validate::new(&nobody);
    (request.signatures_only, request.extract) = (true, false);
    request.beside = Some(&note);
    // Whatever is wrong with it is reported when it is validated.
    let _ = files::open(path).map(|file| request.run(file, None, Time::MIN, None));
    wanted.into_inner().expect("nothing panics")
}

fn check(
    request: document::Validate,
    path: &Path,
    content: Option<&Input>,
    options: &TrustOptions,
) -> Result<(Report, Vec<Extracted>)> {
    let beside = |name: &str| {
        let file = files::beside(path, name).map(File::open).transpose()?;
        Ok(file.map(|file| Source::file(file).named(name)))
    };
    let mut request = request;
    request.beside = Some(&beside);
    let (file, content) = (
        files::open(path)?,
        content.map(Input::document).transpose()?,
    );
    let now = Time::try_from(SystemTime::now())?;
    let validation = options.run(|_, network| request.run(file, content, now, network))??;
    Ok((validation.report().clone(), validation.contents().to_vec()))
}
