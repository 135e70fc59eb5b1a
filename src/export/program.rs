//! A few lines of Python or R that reproduce the fit.

use crate::expr::Language;
use crate::inference::{Estimate, FittedModel, Objective};
use crate::model::{Covariance, Domain, ParameterMask, Params, Regularity};
use crate::numeric::Interval;
use crate::numeric::format::{format_round_trip, join_strings, round_to_resolution};
use crate::session::Session;

/// A larger sample is read from the CSV file.
const MAX_INLINE_ROWS: usize = 200;

/// The same code in Python and in R.
type Snippet = [&'static str; 2];

/// Least squares about the middle of x: plain powers of years, say, lose every digit. `[w]` marks code that is kept
/// only for a frequency table, up to `[/w]`.
const CENTRED_FIT: Snippet = [
    "curve = np.polynomial.Polynomial.fit(x, y, degree[w], w=np.sqrt(frequency)[/w])\nresiduals = y - curve(x)\n\
     b = np.append(curve.convert().coef, np.zeros(degree))[:degree + 1]\n",
    "X <- outer(x - mean(x), 0:degree, \"^\")\nb <- qr.solve([w]sqrt(frequency) * [/w]X, [w]sqrt(frequency) * [/w]y, tol = 0)\n\
     residuals <- y - X %*% b\n\
     b <- outer(0:degree, 0:degree, function(i, j) choose(j, i) * (-mean(x))^pmax(j - i, 0)) %*% b\n",
];

/// Least squares of `residuals` on the columns of `X`.
const PARTIAL_FIT: Snippet = [
    "size = np.linalg.norm(X, axis=0)\n\
     b = np.linalg.lstsq([w]np.sqrt(frequency)[:, None] * [/w]X / size, [w]np.sqrt(frequency) * [/w]residuals, rcond=0)[0] / size\n\
     residuals = residuals - X @ b\n",
    "b <- qr.solve([w]sqrt(frequency) * [/w]X, [w]sqrt(frequency) * [/w]residuals, tol = 0)\nresiduals <- residuals - X %*% b\n",
];

/// The mean of the two middle observations of a frequency table.
const COUNTED_MEDIAN: Snippet = [
    "order = np.argsort(y)\ncumulative = np.cumsum(frequency[order])\n\
     location = np.mean(y[order][np.searchsorted(cumulative, cumulative[-1] / 2 + np.array([0, 0.5]))])\n",
    "cumulative <- cumsum(frequency[order(y)])\n\
     location <- mean(sort(y)[findInterval(sum(frequency) / 2 - c(0.5, 0), cumulative) + 1])\n",
];

/// Searches run in a standardised z, since their tolerances are relative to the argument.
const BOUNDED_SEARCH: Snippet = [
    "fit = optimize.minimize_scalar(lambda z: loss(low + z * (high - low)), bounds=(0, 1), method=\"bounded\",\n    \
     options={\"xatol\": 1e-9})\nprint(low + fit.x * (high - low))\n",
    "fit <- optimize(function(z) loss(low + z * (high - low)), c(0, 1), tol = 1e-9)\n\
     cat(format(low + fit$minimum * (high - low), digits = 16), \"\\n\")\n",
];

const SIMPLEX_SEARCH: Snippet = [
    "def to_params(z):\n    return start + (z - 1) @ steps\n\n\
     fit = optimize.minimize(lambda z: loss(*to_params(z)), np.ones(len(start)), method=\"Nelder-Mead\",\n    \
     options={\"xatol\": 1e-8, \"fatol\": 1e-12, \"maxiter\": 5000})\nprint(*to_params(fit.x))\n",
    "to_params <- function(z) start + drop((z - 1) %*% steps)\n\
     fit <- optim(rep(1, length(start)), function(z) do.call(loss, as.list(to_params(z))),\n    \
     control = list(reltol = 1e-15, maxit = 5000))\n\
     cat(format(to_params(fit$par), digits = 16), \"\\n\")\n",
];

struct ProgramWriter<'a> {
    session: &'a Session,
    fitted_model: &'a FittedModel,
    estimate: &'a Estimate,
    language: Language,
    code: String,
}

/// A program that finds the MLE afresh and prints it, one free parameter after another.
pub fn format_program(session: &Session, is_python: bool) -> Result<String, String> {
    let fitted_model = &session.fitted_model;
    let (model, free) = (fitted_model.model.clone(), fitted_model.free);
    let estimate =
        session.get_estimate().filter(|_| !free.is_empty()).ok_or("There is no estimate on show to reproduce.")?;
    let language = if is_python { Language::Python } else { Language::R };
    let mut writer = ProgramWriter { session, fitted_model, estimate, language, code: String::new() };
    writer.write_snippet(["import numpy as np\nfrom scipy import optimize, special\n\n", ""]);
    writer.write_inputs();
    if model.has_predictors() && !model.get_support(&fitted_model.fixed_params).is_discrete() {
        writer.write_least_squares();
    } else if free.contains(0) && model.get_parameters()[0].regularity == Regularity::NonDifferentiable {
        // With an even n the likelihood has a flat maximum, on which a search stops anywhere.
        writer.write_median();
    } else {
        writer.write_loss();
        match free.collect::<Vec<_>>()[..] {
            [index] => writer.write_bounded_search(index),
            _ => writer.write_simplex_search(),
        }
    }
    Ok(writer.code)
}

impl ProgramWriter<'_> {
    /// The text for this language, with or without its `[w]…[/w]` parts.
    fn select_text(&self, snippet: Snippet) -> String {
        let parts = self.language.select_text(snippet[0], snippet[1]).split("[/w]");
        let select_part = |part: &'static str| {
            let (plain, weighted) = part.split_once("[w]").unwrap_or((part, ""));
            [plain, if self.session.sample.has_counts() { weighted } else { "" }]
        };
        parts.flat_map(select_part).collect()
    }

    /// The text for this language, with `argument` in place of its `?`.
    fn fill_template(&self, template: Snippet, argument: &str) -> String {
        self.select_text(template).replace('?', argument)
    }

    fn write_snippet(&mut self, snippet: Snippet) {
        self.code += &self.select_text(snippet);
    }

    fn write_assignment(&mut self, name: &str, value: &str) {
        self.code += &format!("{name} {} {value}\n", self.select_text(["=", "<-"]));
    }

    fn write_print(&mut self, expression: &str) {
        self.code += &self.fill_template(["print(?)\n", "cat(format(?, digits = 16), \"\\n\")\n"], expression);
    }

    /// Floating point even for whole numbers, whose powers would overflow NumPy's int64.
    fn format_vector(&self, values: &[f64]) -> String {
        let mut lines =
            values.chunks(10).map(|line| join_strings(&mut line.iter().map(|&value| format_round_trip(value)), ", "));
        self.fill_template(["np.array([?], dtype=float)", "c(?)"], &join_strings(&mut lines, ",\n    "))
    }

    fn format_mean(&self, expression: &str) -> String {
        self.fill_template(
            ["np.average(?[w], weights=frequency[/w])", "[w]weighted.[/w]mean(?[w], frequency[/w])"],
            expression,
        )
    }

    /// `lambda` is a keyword in Python.
    fn get_name(&self, index: usize) -> String {
        self.fitted_model.model.get_parameters()[index].name.replace("lambda", &self.select_text(["lam", "lambda"]))
    }

    fn format_power(&self, index: usize) -> String {
        self.fill_template(["x**?", "x^?"], &index.to_string())
    }

    fn format_linear_predictor(&self, coefficients: ParameterMask) -> String {
        let mut terms = coefficients.map(|index| format!("{} * {}", self.get_name(index), self.format_power(index)));
        format!("({})", if coefficients == ParameterMask::NONE { "0".into() } else { join_strings(&mut terms, " + ") })
    }

    fn get_coefficients(&self) -> ParameterMask {
        let FittedModel { model, fixed_params, .. } = self.fitted_model;
        ParameterMask::from_predicate(model.count_coefficients(), &|index| {
            model.get_estimable_mask(fixed_params).contains(index)
        })
    }

    /// The columns of the data, and the known parameters.
    fn write_inputs(&mut self) {
        let (sample, FittedModel { model, fixed_params, free, .. }) = (&self.session.sample, self.fitted_model);
        let counts: Vec<f64> = sample.counts.iter().map(|&count| f64::from(count)).collect();
        for (name, values) in [("x", &sample.predictors), ("y", &sample.values), ("frequency", &counts)] {
            let file_column = [
                "np.genfromtxt(\"mle-data.csv\", delimiter=\",\", names=True)[\"?\"]  # from Download CSV",
                "as.numeric(read.csv(\"mle-data.csv\")$?)  # from Download CSV",
            ];
            match values.len() {
                0 => {}
                1..=MAX_INLINE_ROWS => self.write_assignment(name, &self.format_vector(values)),
                _ => self.write_assignment(name, &self.fill_template(file_column, name)),
            }
        }
        for index in model
            .get_estimable_mask(fixed_params)
            .without_mask(*free)
            .chain(model.find_integer_parameter().filter(|_| !model.has_predictors()))
        {
            self.write_assignment(&self.get_name(index), &format_round_trip(fixed_params[index]));
        }
    }

    fn write_least_squares(&mut self) {
        let (coefficients, free) = (self.get_coefficients(), self.fitted_model.free);
        let known = coefficients.without_mask(free);
        if known == ParameterMask::NONE {
            self.write_assignment("degree", &(coefficients.len() - 1).to_string());
            self.write_snippet(CENTRED_FIT);
        } else {
            self.write_assignment("residuals", &format!("y - {}", self.format_linear_predictor(known)));
            if known != coefficients {
                let columns =
                    join_strings(&mut coefficients.without_mask(known).map(|index| self.format_power(index)), ", ");
                self.write_assignment("X", &self.fill_template(["np.column_stack([?])", "cbind(?)"], &columns));
                self.write_snippet(PARTIAL_FIT);
            }
        }
        if known != coefficients {
            self.write_print(&self.select_text(["*b", "b"]));
        }
        if free.contains(self.fitted_model.model.count_coefficients()) {
            let variance = self.format_mean(&self.select_text(["residuals**2", "residuals^2"]));
            self.write_assignment("sigma", &self.fill_template(["np.sqrt(?)", "sqrt(?)"], &variance));
            self.write_print("sigma");
        }
    }

    fn write_median(&mut self) {
        let plain = ["location = np.median(y)\n", "location <- median(y)\n"];
        self.write_snippet(if self.session.sample.has_counts() { COUNTED_MEDIAN } else { plain });
        self.write_print("location");
        if self.fitted_model.free.contains(1) {
            self.write_assignment("scale", &self.format_mean("abs(y - location)"));
            self.write_print("scale");
        }
    }

    fn write_loss(&mut self) {
        let FittedModel { model, free, .. } = self.fitted_model;
        let mut names: Vec<String> = (0..model.get_parameters().len()).map(|index| self.get_name(index)).collect();
        names.extend(["y".into(), self.format_linear_predictor(self.get_coefficients())]);
        let density = model.create_log_kernel(&self.estimate.params).format_code(self.language, &names);
        self.code += &self.language.format_definitions(&density);
        let arguments = join_strings(&mut free.map(|index| self.get_name(index)), ", ");
        self.code += &self.fill_template(["\ndef loss(?):\n    return ", "loss <- function(?) "], &arguments);
        self.code += &self
            .fill_template(["-np.sum([w]frequency * ([/w]?[w])[/w])\n\n", "-sum([w]frequency * [/w](?))\n"], &density);
    }

    fn write_bounded_search(&mut self, index: usize) {
        let (value, width) = (self.estimate.params[index], self.fitted_model.get_resolution_scale(index));
        let parameter = &self.fitted_model.model.get_parameters()[index];
        // A search between bounds finds one local maximum, so the bounds hold only the global one.
        let distances = self.estimate.get_local_maxima().iter().map(|(location, _)| (location - value).abs());
        let max_radius = distances.filter(|&distance| distance > 1e-3 * width).fold(f64::INFINITY, f64::min) / 4.0;
        let bounds = Interval::new(value - (3.0 * width).min(max_radius), value + (4.0 * width).min(max_radius));
        let Interval { low, high } = bounds.clamp_to(parameter.domain.get_allowed_interval());
        let [low, high] =
            [low, high].map(|end| format_round_trip(round_to_resolution(end, bounds.get_width() / 100.0)));
        self.write_assignment("low", if parameter.regularity == Regularity::SupportBoundary { "max(y)" } else { &low });
        self.write_assignment("high", &high);
        self.write_snippet(BOUNDED_SEARCH);
    }

    /// One direction for each free parameter, along which the estimates are uncorrelated, each about a standard error
    /// long. The axes would not do: with x near 1e9, the likelihood is a ridge too thin for a simplex to follow.
    fn compute_search_steps(&self) -> Vec<Params> {
        let (fitted_model, params) = (self.fitted_model, &self.estimate.params);
        let mut factor = 1.0_f64;
        for index in fitted_model.free {
            let (Some(error), Some(interval)) =
                (fitted_model.get_standard_error(index), fitted_model.compute_interval(index, 0.95))
            else {
                let create_axis_step =
                    |axis| Params::from_zeros(params.len()).with_value(axis, fitted_model.get_resolution_scale(axis));
                return fitted_model.free.map(create_axis_step).collect();
            };
            // On a flat maximum, a standard error reaches far beyond the interval or the domain.
            let is_real = fitted_model.model.get_parameters()[index].domain == Domain::Real;
            factor = factor.min(interval.get_width().min(if is_real { f64::INFINITY } else { params[index] }) / error);
        }
        let columns = fitted_model.get_covariance().into_iter().flat_map(Covariance::iterate_columns);
        columns.map(|column| column.iter().map(|entry| entry * factor).collect()).collect()
    }

    /// The free entries of `vector`, each rounded to a tenth of its standard error with the other parameters fixed.
    fn format_free_entries(&self, vector: &Params) -> String {
        let round_entry = |index: usize| {
            let objective =
                Objective { free: ParameterMask::NONE.with_index(index), ..self.fitted_model.get_objective() };
            let error = objective
                .compute_expected_error(&self.estimate.params, index)
                .unwrap_or_else(|| self.fitted_model.get_resolution_scale(index));
            round_to_resolution(vector[index], error / 10.0)
        };
        self.format_vector(&self.fitted_model.free.map(round_entry).collect::<Vec<_>>())
    }

    fn write_simplex_search(&mut self) {
        let (mut start, steps) = (self.estimate.params.clone(), self.compute_search_steps());
        for index in self.fitted_model.free {
            start[index] += 0.1 * steps.iter().map(|step| step[index]).sum::<f64>();
        }
        self.write_assignment("start", &self.format_free_entries(&start));
        let rows = join_strings(&mut steps.iter().map(|step| self.format_free_entries(step)), ",\n    ");
        self.write_assignment("steps", &self.fill_template(["np.array([?])", "rbind(?)"], &rows));
        self.write_snippet(SIMPLEX_SEARCH);
    }
}
