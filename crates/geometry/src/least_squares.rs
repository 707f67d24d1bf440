use nalgebra::{DMatrix, DVector, Matrix3, Rotation3, UnitQuaternion, Vector3};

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

/// The rotation that best takes the first vector of each pair to the second.
pub fn fit_rotation(pairs: impl IntoIterator<Item = (Vector3<f64>, Vector3<f64>)>) -> Option<UnitQuaternion<f64>> {
    let spread: Matrix3<f64> = pairs.into_iter().map(|(from, to)| to * from.transpose()).sum();
    let factors = spread.try_svd(true, true, 1e-14, 200)?;
    let (left, right) = (factors.u?, factors.v_t?);
    let unmirror = Matrix3::from_diagonal(&Vector3::new(1.0, 1.0, (left * right).determinant().signum()));
    Some(Rotation3::from_matrix_unchecked(left * unmirror * right).into())
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn two_vectors_give_any_rotation() {
        let mut random = crate::seeded(0, 0);
        let mut vector = || Vector3::from_fn(|_, _| random.random_range(-2.0..2.0));
        for _ in 0..100 {
            let truth = UnitQuaternion::from_scaled_axis(vector());
            let fitted = fit_rotation([vector(), vector()].map(|from| (from, truth * from))).unwrap();
            assert!(fitted.angle_to(&truth) < 1e-6);
        }
    }

    #[test]
    fn it_follows_a_curved_valley_to_the_minimum() {
        let found = minimize(DVector::from_vec(vec![-1.2, 1.0]), 60, |x, out| {
            out.extend([10.0 * (x[1] - x[0] * x[0]), 1.0 - x[0]])
        });
        assert!(found.add_scalar(-1.0).norm() < 1e-4, "{found}");
    }
}
