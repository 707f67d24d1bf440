uint32 id  # from 1; an object keeps it while it is tracked, and for 10 s after it was last seen
string category
float32 confidence  # 0 to 1
bool confident  # whether the estimate is good enough to act on
Part[] parts  # the base comes first
Joint[] joints
