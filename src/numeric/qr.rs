//! A least-squares problem, reduced one row at a time by Givens rotations.

pub const MAX_COEFFICIENTS: usize = 10;
pub type Coefficients = [f64; MAX_COEFFICIENTS];

/// Gentleman's form of a QR factorisation: the sum of squares at `a` is `residual_sum + Σ weightᵢ (rowᵢ·a − targetᵢ)²`.
#[derive(Clone, Copy, Default)]
pub struct IncrementalQr {
    pub size: usize,
    /// Eliminates the last column first. Heavy rows are stable only if their largest entry goes first.
    pub is_reversed: bool,
    weights: Coefficients,
    /// Unit upper triangular; the diagonal is implied.
    rows: [Coefficients; MAX_COEFFICIENTS],
    targets: Coefficients,
    residual_sum: f64,
}

impl IncrementalQr {
    fn apply_order(&self, mut vector: Coefficients) -> Coefficients {
        if self.is_reversed {
            vector[..self.size].reverse();
        }
        vector
    }

    pub fn add_row(&mut self, row: Coefficients, mut target: f64, mut weight: f64) {
        let mut row = self.apply_order(row);
        for index in 0..self.size {
            let pivot = row[index];
            let total = self.weights[index] + weight * pivot * pivot;
            if pivot == 0.0 || total == 0.0 {
                continue;
            }
            let (old_fraction, new_fraction) = (self.weights[index] / total, weight * pivot / total);
            (self.weights[index], weight) = (total, weight * old_fraction);
            let rotate = |old: &mut f64, new: &mut f64| {
                (*old, *new) = (old_fraction * *old + new_fraction * *new, *new - pivot * *old)
            };
            for (old, new) in self.rows[index][index + 1..self.size].iter_mut().zip(&mut row[index + 1..]) {
                rotate(old, new);
            }
            rotate(&mut self.targets[index], &mut target);
        }
        self.residual_sum += weight * target * target;
    }

    fn multiply_above_diagonal(&self, index: usize, vector: &Coefficients) -> f64 {
        (index + 1..self.size).map(|column| self.rows[index][column] * vector[column]).sum()
    }

    /// Solves `Uᵀ z = vector` for the unit triangle U.
    fn substitute_forward(&self, vector: Coefficients) -> Coefficients {
        let mut vector = self.apply_order(vector);
        for index in 0..self.size {
            for column in index + 1..self.size {
                vector[column] -= self.rows[index][column] * vector[index];
            }
        }
        vector
    }

    /// Minimises half the sum of squares plus `linear_term·a`.
    pub fn minimize_squares(&self, linear_term: Coefficients) -> Coefficients {
        let (linear_term, mut solution) = (self.substitute_forward(linear_term), self.targets);
        for index in 0..self.size {
            solution[index] -= if linear_term[index] == 0.0 { 0.0 } else { linear_term[index] / self.weights[index] };
        }
        for index in (0..self.size).rev() {
            solution[index] -= self.multiply_above_diagonal(index, &solution);
        }
        self.apply_order(solution)
    }

    /// `row · F`, where F Fᵀ is the inverse of the normal matrix.
    pub fn apply_inverse_factor(&self, row: Coefficients) -> Coefficients {
        let mut row = self.substitute_forward(row);
        (0..self.size).for_each(|index| row[index] /= self.weights[index].sqrt());
        row
    }

    fn compute_residual(&self, index: usize, solution: &Coefficients) -> f64 {
        solution[index] + self.multiply_above_diagonal(index, solution) - self.targets[index]
    }

    /// The derivative of half the sum of squares multiply_direction `direction`.
    pub fn compute_slope(&self, solution: &Coefficients, direction: Coefficients) -> f64 {
        let (solution, direction) = (self.apply_order(*solution), self.apply_order(direction));
        let multiply_direction = |row: usize| direction[row] + self.multiply_above_diagonal(row, &direction);
        (0..self.size)
            .map(|row| self.weights[row] * self.compute_residual(row, &solution) * multiply_direction(row))
            .sum()
    }

    pub fn sum_squares(&self, solution: &Coefficients) -> f64 {
        let solution = &self.apply_order(*solution);
        (0..self.size).fold(self.residual_sum, |total, index| {
            total + self.weights[index] * self.compute_residual(index, solution).powi(2)
        })
    }
}
