//! Choosing the instructions for the CPU at hand.

/// The way that trials are played: one at a time, or in columns with some set of vector instructions. All agree.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Engine {
    /// One trial at a time, by the interpreter that defines what a formula means.
    Scalar,
    /// Columns, with the instructions that every CPU of the target has.
    Baseline,
    Avx2,
    Avx512,
}

impl Engine {
    pub fn name(self) -> &'static str {
        match self {
            Self::Scalar => "scalar",
            Self::Baseline => "baseline",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        }
    }

    /// Those that this CPU can run, fastest last.
    pub fn available() -> Vec<Self> {
        [Self::Scalar, Self::Baseline, Self::Avx2, Self::Avx512]
            .into_iter()
            .filter(|engine| engine.runs_here())
            .collect()
    }

    #[inline]
    fn runs_here(self) -> bool {
        match self {
            Self::Scalar | Self::Baseline => true,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt"),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => {
                is_x86_feature_detected!("avx512bw")
                    && is_x86_feature_detected!("avx512dq")
                    && is_x86_feature_detected!("avx512vl")
                    && Self::Avx2.runs_here()
            }
            #[cfg(not(target_arch = "x86_64"))]
            Self::Avx2 | Self::Avx512 => false,
        }
    }

    /// Does `work`, compiled for this engine's instructions. That reaches only what is inlined into it.
    #[inline(always)]
    #[cfg_attr(target_arch = "x86_64", expect(unsafe_code))]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        {
            #[target_feature(enable = "avx2,popcnt")]
            fn avx2<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            #[target_feature(enable = "avx512bw,avx512dq,avx512vl,popcnt")]
            fn avx512<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            // SAFETY: each guard finds the features that its function is compiled with.
            match self {
                Self::Avx2 if self.runs_here() => return unsafe { avx2(work) },
                Self::Avx512 if self.runs_here() => return unsafe { avx512(work) },
                _ => {}
            }
        }
        work()
    }
}
