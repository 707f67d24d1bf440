use nalgebra::Point3;

/// Points by coordinate, so that distances to all of them vectorise. At a thousand points that beats a tree.
pub struct Neighbors {
    coordinates: [Vec<f32>; 3],
}

impl Neighbors {
    /// There must be from 1 to 65536 points.
    pub fn new(points: &[Point3<f32>]) -> Self {
        Self { coordinates: [0, 1, 2].map(|axis| points.iter().map(|point| point[axis]).collect()) }
    }

    /// Farthest-point sampling from the first point. Any prefix of the result is such a sample too.
    pub fn spread(&self, count: usize) -> Vec<usize> {
        let mut gaps = vec![i32::MAX; self.coordinates[0].len()];
        let next = |&last: &usize| {
            let mut widest = 0;
            for (gap, key) in gaps.iter_mut().zip(self.keys(&self.point(last))) {
                *gap = key.min(*gap);
                widest = widest.max(*gap);
            }
            Some(index_of(widest))
        };
        std::iter::successors(Some(0), next).take(count).collect()
    }

    /// The `count` points nearest to one of them, which repeat if there are too few.
    pub fn nearest(&self, center: usize, count: usize) -> impl Iterator<Item = usize> {
        let mut keys: Vec<_> = self.keys(&self.point(center)).collect();
        if count < keys.len() {
            keys.select_nth_unstable(count);
            keys.truncate(count);
        }
        keys.into_iter().map(index_of).cycle().take(count)
    }

    pub fn nearest_to(&self, point: &Point3<f32>) -> usize {
        index_of(self.keys(point).fold(i32::MAX, i32::min))
    }

    fn point(&self, index: usize) -> Point3<f32> {
        self.coordinates.each_ref().map(|values| values[index]).into()
    }

    /// Integers that sort by distance from `center`, with each point's index in the low half. The bits of a positive
    /// float sort as it does, and the upper half of them is exact to under 1 %.
    fn keys(&self, center: &Point3<f32>) -> impl Iterator<Item = i32> + use<'_> {
        let [xs, ys, zs] = &self.coordinates;
        let [x0, y0, z0] = [center.x, center.y, center.z];
        xs.iter().zip(ys).zip(zs).enumerate().map(move |(index, ((x, y), z))| {
            let squared = (x - x0).powi(2) + (y - y0).powi(2) + (z - z0).powi(2);
            (squared.to_bits() & 0x7FFF_0000 | index as u32) as i32
        })
    }
}

fn index_of(key: i32) -> usize {
    key as usize & 0xFFFF
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(length: usize) -> Neighbors {
        Neighbors::new(&(0..length).map(|x| Point3::new(x as f32, 0.0, 0.0)).collect::<Vec<_>>())
    }

    #[test]
    fn samples_halve_the_gaps_and_neighbours_are_the_nearest() {
        assert_eq!(line(9).spread(3), [0, 8, 4]);
        let mut nearest: Vec<_> = line(9).nearest(4, 3).collect();
        nearest.sort();
        assert_eq!(nearest, [3, 4, 5]);
    }

    #[test]
    fn sparse_ball_query() {
        let (centers, nearest): (_, Vec<_>) = (line(2).spread(5), line(2).nearest(1, 5).collect());
        assert!(centers.len() == 5 && nearest.len() == 5 && centers.iter().chain(&nearest).all(|&index| index < 2));
    }
}
