use nalgebra::{DMatrix, DVector};

const DERIVATIVE_STEP: f64 = 1e-6;

/// Levenberg-Marquardt with numerical derivatives. `residuals` appends the same number of values every time.
pub fn minimize(
    start: DVector<f64>,
    iterations: usize,
    residuals: impl Fn(&DVector<f64>, &mut Vec<f64>),
) -> DVector<f64> {
    let evaluate = |state: &DVector<f64>| {
        let mut values = Vec::new();
        residuals(state, &mut values);
        DVector::from_vec(values)
    };
    let (mut here, mut state, mut damping) = (evaluate(&start), start, 1e-3);
    for _ in 0..iterations {
        let mut nudged = Vec::with_capacity(here.len() * state.len());
        for unknown in 0..state.len() {
            let mut beside = state.clone();
            beside[unknown] += DERIVATIVE_STEP;
            residuals(&beside, &mut nudged);
        }
        let mut jacobian = DMatrix::from_vec(here.len(), state.len(), nudged);
        jacobian
            .column_iter_mut()
            .for_each(|mut column| column.axpy(-1.0 / DERIVATIVE_STEP, &here, 1.0 / DERIVATIVE_STEP));
        let (curvature, slope) = (jacobian.tr_mul(&jacobian), jacobian.tr_mul(&here));
        let improvement = (0..4).find_map(|_| {
            let damped = &curvature + DMatrix::from_diagonal(&curvature.diagonal().add_scalar(1e-6)) * damping;
            damping *= 10.0;
            let next = &state - damped.cholesky()?.solve(&slope);
            Some((evaluate(&next), next)).filter(|(there, _)| there.norm_squared() < here.norm_squared())
        });
        let Some((there, next)) = improvement else { break };
        let converged = there.norm_squared() > 0.999 * here.norm_squared();
        (here, state, damping) = (there, next, damping / 30.0);
        if converged {
            break;
        }
    }
    state
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_follows_a_curved_valley_to_the_minimum() {
        let found = minimize(DVector::from_vec(vec![-1.2, 1.0]), 60, |x, out| {
            out.extend([10.0 * (x[1] - x[0] * x[0]), 1.0 - x[0]])
        });
        assert!(found.add_scalar(-1.0).norm() < 1e-4, "{found}");
    }
}
