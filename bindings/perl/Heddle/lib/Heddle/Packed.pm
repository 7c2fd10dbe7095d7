package Heddle::Packed;

# A string of packed elements, with their type. It refers to the string, and copies nothing.

use v5.28;
use warnings;
use experimental 'signatures';

use Heddle::Common qw(is_a refuse);
use overload q{@{}} => sub ( $self, @ ) { $self->to_array }, fallback => 1;

my %LETTERS;
@LETTERS{qw(c C s S l L q Q f d)} = qw(int8 uint8 int16 uint16 int32 uint32 int64 uint64 float32 float64);

# A type is a name, the letter that `pack` has for it, or the size of a struct. Gives its name, number and size.
sub element ($type) {
    state %types = _types();
    $type //= 'undef';
    return ( 'struct', $types{struct}[0], $type ) if $type =~ /\A[1-9][0-9]*\z/;
    my $name = $LETTERS{$type} // $type;
    return ( $name, $types{$name}->@* ) if $types{$name} && $name ne 'struct';
    my $names = join q{, }, sort grep { $_ ne 'struct' } keys %types;
    return refuse(qq{Expected a type, but received "$type". Give one of $names; or the bytes in one struct.});
}

# Of a hash that has `type` and `element_size`, such as a buffer's info, in the form that `element` takes.
sub type_in ($info) {
    return $info->{type} eq 'struct' ? $info->{element_size} : $info->{type};
}

sub new ( $class, $type, $string ) {
    my %self = ( string => $string );
    @self{qw(name type element_size)} = element($type);
    return bless \%self, $class;
}

# Its contents are undefined.
sub allocate ( $class, $type, $count ) {
    return $class->new( $type, _new_string( $count * ( element($type) )[2] ) );
}

# Any host array as one of these. Only Perl's own arrays are copied, into `$list_type`.
sub of ( $class, $array, $list_type, $what ) {
    return $array                         if is_a( $array, $class );
    return Heddle::PDL::as_packed($array) if is_a( $array, 'PDL' );
    refuse(
        "Expected an array, a packed string or an ndarray for $what, but received "
            . (
            ref $array || ( defined $array ? 'a plain scalar. If it is packed, give its type with packed()' : 'undef' )
            )
            . q{.}
    ) if ref $array ne 'ARRAY';
    my ( $name, $number ) = element($list_type);
    refuse("A Perl array cannot stand for the structs of $what. Use packed().") if $name eq 'struct';
    my ( $string, $undefined ) = _pack( $array, $number, $what );
    my $self = $class->new( $name, $string );
    $self->{undefined} = $undefined;
    return $self;
}

sub info ($self) {
    my $count = int length( $self->{string}->$* // q{} ) / $self->{element_size};
    return { type => $self->{name}, element_size => $self->{element_size}, count => $count };
}

Heddle::Common::readers(qw(type element_size count));

sub string     ($self) { return $self->{string}->$* }
sub string_ref ($self) { return $self->{string} }

sub copy ($self) {
    my $copy = ref($self)->allocate( type_in( $self->info ), $self->count );
    $self->copy_to($copy);
    return $copy;
}

sub copy_to ( $self, $destination ) {
    return _convert( $self, $destination, $self->{type} );
}

1;
