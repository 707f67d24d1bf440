float64 mass  # kg
float64[6] inertia  # xx, xy, xz, yy, yz, zz about the part's centre, along its axes, in kg m^2
float64 friction  # Coulomb coefficient of the surface
