use tch::{Device, Kind};

#[derive(Debug, thiserror::Error)]
#[error("CUDA was asked for, but this libtorch sees no CUDA device: build against a CUDA libtorch, or use the CPU")]
pub struct NoCuda;

pub fn choose_device(cuda: bool) -> Result<Device, NoCuda> {
    match cuda {
        false => Ok(Device::Cpu),
        true if tch::Cuda::is_available() => Ok(Device::Cuda(0)),
        true => Err(NoCuda),
    }
}

/// Call it once on the thread that will compute.
pub fn prepare_runtime(threads: usize) {
    tch::set_num_threads(threads as i32);
    // glibc gives large freed blocks back to the kernel, so every step would fault its tensors in again.
    // SAFETY: `mallopt` only sets the allocator's options, under its lock.
    unsafe {
        libc::mallopt(libc::M_MMAP_MAX, 0);
        libc::mallopt(libc::M_TRIM_THRESHOLD, i32::MAX);
    }
}

/// Ends the process without libtorch's destructors, which take longer than many frames do. Nothing is flushed or dropped.
pub fn exit_at_once(is_success: bool) -> ! {
    // SAFETY: `_exit` takes any status, and does not return.
    unsafe { libc::_exit(i32::from(!is_success)) }
}

/// The fastest type for activations. Layers cast their weights to the type of their input.
pub fn training_precision(device: Device) -> Kind {
    #[cfg(target_arch = "x86_64")]
    if device == Device::Cpu && is_x86_feature_detected!("avx512bf16") {
        return Kind::BFloat16;
    }
    Kind::Float
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn silent_cpu() {
        assert_eq!(choose_device(false).unwrap(), Device::Cpu);
        assert_eq!(choose_device(true).ok(), tch::Cuda::is_available().then_some(Device::Cuda(0)));
    }
}
