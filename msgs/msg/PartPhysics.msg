float64 mass  # kg
float64[6] inertia  # xx, xy, xz, yy, yz, zz about the part's centre of mass, along its axes, in kg m^2
float64 friction  # Coulomb coefficient of the surface

# The low and high ends of the intervals that hold the truth four times in five. Empty where they are not known.
float64[] mass_interval
float64[] inertia_interval  # of xx + yy + zz
float64[] friction_interval
