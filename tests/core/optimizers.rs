//! The optimisers, on functions whose maxima are known.

use crate::support::assert_close;
use mle_explorer::numeric::Interval;
use mle_explorer::numeric::derivatives::{BivariateDerivatives, Derivatives, ScalarDerivatives};
use mle_explorer::optimize::{
    GradientAscent, GridSearch, Newton, Optimizer, OptimizerError, OptimizerStatus, StepControl, Yielder, block_on,
    maximize_newton, run_optimizer,
};

/// Rosenbrock's function, negated. Its maximum is at (1, 1).
fn differentiate_rosenbrock(point: &[f64]) -> Derivatives {
    let (x, gap) = (point[0], point[1] - point[0] * point[0]);
    BivariateDerivatives {
        value: -(1.0 - x).powi(2) - 100.0 * gap * gap,
        gradient: [2.0 * (1.0 - x) + 400.0 * x * gap, -200.0 * gap],
        curvature: [400.0 * gap - 800.0 * x * x - 2.0, -200.0],
        mixed: 400.0 * x,
    }
    .into()
}

/// xy − x − 2y, whose stationary point (2, 1) is a saddle.
fn differentiate_saddle(point: &[f64]) -> Derivatives {
    let (x, y) = (point[0], point[1]);
    BivariateDerivatives { value: x * y - x - 2.0 * y, gradient: [y - 1.0, x - 2.0], curvature: [0.0; 2], mixed: 1.0 }
        .into()
}

#[test]
fn a_line_search_converges_from_where_the_hessian_is_indefinite() {
    for start in [[-1.2, 1.0], [0.0, 5.0], [30.0, -30.0]] {
        let mut newton =
            Newton::new(&differentiate_rosenbrock, &start, StepControl::LineSearch { max_steps: &[1.0; 2] });
        block_on(run_optimizer(&mut newton, 0, Yielder::NEVER)).unwrap();
        newton.get_point().iter().for_each(|&coordinate| assert_close(coordinate, 1.0, 1e-6));
    }
}

#[test]
fn a_full_newton_step_goes_to_a_saddle_and_a_line_search_fails() {
    let mut newton = Newton::new(&differentiate_saddle, &[5.0, 5.0], StepControl::FullStep);
    newton.run_iteration().unwrap();
    assert_eq!(newton.get_point(), [2.0, 1.0]);
    let mut newton = Newton::new(&differentiate_saddle, &[5.0, 5.0], StepControl::LineSearch { max_steps: &[1.0; 2] });
    assert!(block_on(run_optimizer(&mut newton, 0, Yielder::NEVER)).is_err());
}

#[test]
fn gradient_ascent_steps_by_the_learning_rate_times_the_gradient() {
    let mut ascent = GradientAscent { function: &differentiate_saddle, point: vec![5.0, 5.0], learning_rate: 0.5 };
    assert_eq!(ascent.run_iteration(), Ok(OptimizerStatus::Running));
    assert_eq!(ascent.get_point(), [7.0, 6.5]);
}

#[test]
fn grid_search_ends_at_the_centre_of_its_last_cell() {
    let bounds = [Interval::new(0.0, 15.0), Interval::new(0.0, 30.0)];
    let mut grid = GridSearch::new(&bounds, 0);
    assert_eq!((1..).find(|_| grid.run_iteration() == Ok(OptimizerStatus::Finished)), Some(225));
    assert_eq!(grid.get_point(), [14.5, 29.0]);
}

#[test]
fn scalar_newton_converges_from_distant_starts_or_fails() {
    let mut gumbel = |x: f64| ScalarDerivatives { value: x - x.exp(), slope: 1.0 - x.exp(), curvature: -x.exp() };
    for start in [-500.0, 600.0] {
        assert_close(block_on(maximize_newton(&mut gumbel, start, 1.0, 0, Yielder::NEVER)).unwrap().0, 0.0, 1e-8);
    }
    let mut line = |x: f64| ScalarDerivatives { value: x, slope: 1.0, curvature: 0.0 };
    assert_eq!(block_on(maximize_newton(&mut line, 0.0, 1.0, 0, Yielder::NEVER)), Err(OptimizerError::IterationLimit));
}
