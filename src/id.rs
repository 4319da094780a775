//! Places in a list, each with a type of its own so that one cannot be taken for another.

/// An index into a list, with a type of its own so that it cannot be used on the wrong list.
pub(crate) trait Id: Copy {
    fn new(index: usize) -> Self;

    fn index(self) -> usize;

    /// This place and those after it.
    fn onwards(self) -> impl Iterator<Item = Self> + Clone {
        (self.index()..).map(Self::new)
    }

    /// The first `count` places.
    fn all(count: usize) -> impl DoubleEndedIterator<Item = Self> + Clone {
        (0..count).map(Self::new)
    }
}

/// Declares an [`Id`], which indexes slices and vectors.
macro_rules! id_type {
    ($(#[$attribute:meta])* $visibility:vis $name:ident) => {
        $(#[$attribute])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility struct $name(usize);

        impl $crate::id::Id for $name {
            #[inline(always)]
            fn new(index: usize) -> Self {
                Self(index)
            }

            #[inline(always)]
            fn index(self) -> usize {
                self.0
            }
        }

        impl std::ops::Add<usize> for $name {
            type Output = Self;

            #[inline(always)]
            fn add(self, places: usize) -> Self {
                Self(self.0 + places)
            }
        }

        $crate::id::id_type!(@index $name, [T]);
        $crate::id::id_type!(@index $name, Vec<T>);
    };
    (@index $name:ident, $list:ty) => {
        impl<T> std::ops::Index<$name> for $list {
            type Output = T;

            #[inline(always)]
            fn index(&self, id: $name) -> &T {
                &self[id.0]
            }
        }

        impl<T> std::ops::IndexMut<$name> for $list {
            #[inline(always)]
            fn index_mut(&mut self, id: $name) -> &mut T {
                &mut self[id.0]
            }
        }
    };
}

pub(crate) use id_type;
