use super::scene::*;

#[test]
fn products_and_quotients_round_toward_zero() {
    let least = Fx::from_bits(1);
    assert_eq!(
        [least * fx!(0.5), -least * fx!(0.5), -least / 2],
        [Fx::ZERO; 3]
    );
    assert_eq!(fx!(-1) / fx!(3), -(fx!(1) / fx!(3)));
}

#[test]
#[should_panic(expected = "overflow")]
fn overflow_is_never_silent() {
    let _ = fx!(200) * fx!(200);
}

#[test]
fn a_length_is_exact_where_its_square_would_overflow() {
    assert_eq!(at!(3000, -4000).length(), fx!(5000));
}

#[test]
fn directions_are_unit_vectors_in_counter_clockwise_order() {
    assert_eq!(
        [0, 8, 48].map(|index| Direction::new(index).vector()),
        [at!(1, 0), at!(0, 1), at!(-1, 0)]
    );
    for index in 0..Direction::COUNT {
        let (direction, next) = (Direction::new(index), Direction::new(index + 1));
        assert!((direction.vector().length() - Fx::ONE).abs() < fx!(0.0001));
        assert!((direction.vector().cross(next.vector()) - fx!(0.1951)).abs() < fx!(0.001));
        assert_eq!(
            Direction::nearest(direction.vector() * fx!(7)),
            Some(direction)
        );
    }
    assert_eq!(Direction::nearest(Vec2::ZERO), None);
}

#[test]
fn an_input_gives_back_what_was_put_in() {
    for button in Button::ALL {
        let input = Input::BOT
            .with(button)
            .with_direction(Some(Direction::new(31)));
        assert_eq!(
            Button::ALL.map(|other| input.holds(other)),
            Button::ALL.map(|other| other == button)
        );
        assert_eq!(input.direction(), Some(Direction::new(31)));
        assert_eq!(input.without(button).with_direction(None), Input::BOT);
    }
}

/// Each shortcut against the plain sum that it stands for, at every size of number.
#[test]
fn the_quick_sums_give_the_same_bits_as_the_plain_ones() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut number = || random.i32(..) >> random.u32(1..31);
    for _ in 0..300_000 {
        let (a, b) = (number(), number());
        let (x, y) = (Fx::from_bits(a), Fx::from_bits(b));
        assert_eq!(x.per_tick(), x / 60);
        if let Ok(product) = i32::try_from(i64::from(a) * i64::from(b) / 65536) {
            assert_eq!((x * y).bits(), product);
        }
        let (way, length) = Vec2::new(x, y).unit_and_length();
        let square = i64::from(a).pow(2) + i64::from(b).pow(2);
        assert_eq!(i64::from(length.bits()), square.isqrt());
        if square != 0 {
            assert_eq!(way, Vec2::new(x / length, y / length));
            assert_eq!(way.with_length(y), way * y);
        }
    }
}

#[test]
#[allow(clippy::disallowed_types, reason = "it is about text")]
fn every_number_reads_back_as_it_is_written() {
    for bits in (-70_000..70_000).chain([i32::MIN, i32::MAX]) {
        let text: String = Fx::from_bits(bits).to_string();
        assert_eq!(Fx::literal(&text).bits(), bits, "{text}");
    }
}
