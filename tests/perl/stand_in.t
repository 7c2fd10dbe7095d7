use v5.28;
use warnings;
use experimental 'signatures';

# The GPU's side of both distributions, with the stand-in driver, which runs kernels.cu as late as a driver may.
use lib 'bindings/perl/Heddle/t/lib', 'bindings/perl/Inline-CUDA/t/lib';

use File::Copy 'copy';
use Scripts ();
use Test::More;
use Testing;

my %STAND_IN = ( LD_LIBRARY_PATH => "$ENV{HEDDLE_BUILD}/lib/stand-in-driver" );
my $START    = <<'END';
$| = 1;
my ( $gpu, $one ) = ( Heddle->device('gpu'), { cover => 1, block => 1 } );
my $module = $gpu->compile_file('tests/runtime/kernels.cu');
my ( $saxpy, $set ) = map { $module->kernel($_) } qw(saxpy set);
END

is child( $START . <<'END', %STAND_IN ), '7 7 7 argument', 'results arrive, also of launches whose inputs are gone';
my @y = my @z = (1);
my $bytes = pack 'f', 1;
$saxpy->launch( $one, 2, [3], \@y, 1 );
my @queued = map { $saxpy->launch_async( $one, 2, [3], $_, 1 ) } \@z, packed( f => $bytes );
my @litter = map { pack 'f', 9 } 1 .. 1000;
$_->wait for @queued;
print "@y @z ", unpack( 'f', $bytes ), ' ', eval { $set->launch( $one, Heddle->device('cpu')->buffer( int32 => 1 ), 1 ) } // $@->status;
our $left_queued = $saxpy->launch_async( $one, 2, [3], \@y, 1 );
END

is child( $START . <<'END', %STAND_IN ), 'no_device 3 0 5', 'a child that is forked after work on the GPU has the CPU';
my $buffer = $gpu->upload( [0], type => 'int32' );
my $child  = fork || do { print eval { $set->launch( $one, $buffer, 1 ) } // $@->status, ' ', sum( [ 1, 2 ] ); exit };
waitpid $child, 0;
$set->launch( $one, $buffer, 5 );
print " $? @{ $buffer->to_array }";
END

like child( $START . <<'END', %STAND_IN ), qr/\A (?: fault .* set .* new [ ] process .* ){2} 3 \z/sx, 'a fault lasts';
$set->launch( $one, Heddle::null_pointer, 1 );
eval { $gpu->queue->wait; 1 } or print $@->status, $@ for 1, 2;
print sum( [ 1, 2 ], on => 'cpu' );
END

is child( 'use threads;' . $START . <<'END', %STAND_IN ), 'waited', 'a thread may end with a launch queued';
threads->create( sub { our $queued = $saxpy->launch_async( $one, 2, [3], [ (1) x 1e6 ], 1 ); 1 } )->join;
$gpu->queue->wait;
print 'waited';
END

like child( $START, %STAND_IN, STAND_IN_cuDriverGetVersion => 34 ), qr/stub.*LD_LIBRARY_PATH/s, 'a stub driver';
my ($nvrtc) = map { $_->{found} =~ /NVRTC 13[.\d]+ at (.+)/ } Heddle->diagnose->{checks}->@*;
like child( $START, %STAND_IN, STAND_IN_VERSION => 12_040, HEDDLE_NVRTC => $nvrtc ), qr/newer than the driver/,
    'an old driver';

my $folder = folder;
copy( "$ENV{HEDDLE_BUILD}/lib/libstand-in-nvrtc.so", "$folder/libnvrtc.so.12.7" ) or die "Cannot copy NVRTC: $!\n";
like child( 'Heddle->compile( $ARGV[0], architecture => "sm_75" )', HEDDLE_NVRTC => $folder ),
    qr/builtins.*install-nvrtc/s, 'half an NVRTC';

subtest 'with a GPU, host code takes nvcc if there is one' => sub {
    my $script = <<'END';
use Inline CUDA => 'int seven() { return 7; }';
use Inline CUDA => 'int eight() { return 8; }';
print seven(), eight(), Inline::CUDA->route;
END
    my %no_nvcc = ( %STAND_IN, PATH => '/usr/bin:/bin', CUDA_HOME => $folder );
    like Scripts::script( Scripts::folder, $script, %no_nvcc ),
        qr/\A There [ ] is [ ] a [ ] GPU [^\n]* line [ ] 2 [.] \n 78cpu \z/x, 'else it warns once';
    like Scripts::script( Scripts::folder, $script, %no_nvcc, HEDDLE_DEVICE => 'gpu' ), qr/needs nvcc/,
        'unless the GPU was asked for';
    mkdir "$folder/bin" or die "Cannot make a folder: $!\n";
    chmod oct 755, write_file( "$folder/bin/nvcc", "#!/bin/sh\necho 'nvcc fatal: I was found'; exit 1\n" );
    like Scripts::script( Scripts::folder, $script, %no_nvcc ), qr/I was found/, 'CUDA_HOME is searched';
};

done_testing;
