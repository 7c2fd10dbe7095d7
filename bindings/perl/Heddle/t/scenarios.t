use v5.28;
use warnings;
use experimental 'signatures';
use lib 't/lib';

use Heddle qw(sum);
use JSON::PP 'decode_json';
use Test::More;
use Testing;

my $ONE = { grid => 1, block => 1 };

each_device 'partitions' => sub ($device) {
    my $step = $device->groups->{units_each};
    my ($part) = $device->split( units => [$step] );
    is_deeply [ $part->units, $part->new_queue->units, scalar $part->cpus->@* ],
        [ $step, $step, $device->is_gpu ? 0 : 1 ], 'units';
    is sum( [ 1, 2 ], on => $part->new_queue ), 3, 'work runs there';
    refused sub { $device->split( units => [ $device->units + 1 ] ) }, $device->units;
    if ( $device->is_gpu ) {
        my $queue = $part->new_queue;
        is sum( [ 1, 2 ], on => $device->wrap_stream( $queue->cuda_handles->{stream} ) ), 3, 'a wrapped stream';
        my $owner = $queue->upload( [ 1, 2, 4 ], type => 'int32' );
        is sum( $queue->wrap_memory( int32 => 2, $owner->address + 4 ) ), 6, 'wrapped memory';
    }
};

each_device 'frames run in order across switches' => sub ($device) {
    my $store     = kernel( $device, 'set' );
    my $scenarios = $device->scenarios;
    my ( %seen, %cell );
    for my $name (qw(camera hog)) {
        my $run = sub ( $queue, $frame ) {
            $store->launch( { %$ONE, queue => $queue }, $cell{$name}, $frame // -1 );
            push $seen{$name}->@*, $frame if defined $frame;
        };
        $cell{$name}
            = $scenarios->add_workload( $name, period_ms => $name eq 'hog' ? 0 : 2, run => $run )->buffer( int32 => 1 );
    }
    $scenarios->add_mapped( driving => 0 => [qw(camera hog)] );
    $scenarios->add_mapped( parked  => 1 => ['camera'] );
    $scenarios->prepare;
    ok $scenarios->run_frame('camera'), 'a frame by hand';
    $scenarios->start;
    for my $name ( (qw(parked driving)) x 5 ) {
        $scenarios->switch_to($name);
        my $before = $seen{camera}->@*;
        $scenarios->run_for(0.002) while $seen{camera}->@* == $before || !$seen{hog} && $name eq 'driving';
    }
    $scenarios->stop;
    is_deeply $seen{$_}, [ 0 .. $cell{$_}->to_array->[0] ], "no frame of $_ is lost" for qw(camera hog);
    is $scenarios->statistics('camera')->{frames},          $seen{camera}->@* - 1, 'they are counted';
    is $scenarios->assignment(qw(parked camera))->{origin}, 'untimed',             'the mapping was given';
    $scenarios->switch_to('parked');
    ok !$scenarios->run_frame( hog => sub (@) { fail 'it ran' } ), 'a workload outside the scenario does not run';
};

subtest 'the planner calls Perl from its threads' => sub {
    my ( $frames, $reports ) = ( 0, 0 );
    my $scenarios = Heddle->device('cpu')->scenarios( trial_frames => 5, progress => sub (@) { $reports++ } );
    $scenarios->add_workload( $_, period_ms => 5, deadline_ms => 5000, run => sub (@) { $frames++ } )
        for qw(left right);
    $scenarios->add( both => qw(left right) );
    $scenarios->prepare;
    ok $frames >= 10 && $reports, 'frames and progress';
    is $scenarios->assignment(qw(both left))->{origin},   'timed', 'a mapping';
    is $scenarios->statistics('left')->{curve}[0]{units}, 1,       'and a curve';
};

subtest 'a frame that dies' => sub {
    my $scenarios = Heddle->device('cpu')->scenarios;
    my $has_run;
    $scenarios->add_workload(
        camera => period_ms => 1,
        run    => sub ( $queue, $frame ) { die "blind\n" if $has_run = defined $frame }
    );
    $scenarios->add_mapped( only => 1 => ['camera'] );
    $scenarios->prepare;
    refused sub {
        $scenarios->run_frame( camera => sub (@) { $scenarios->stop } );
    }, 'callback cannot call stop';
    my $error;
    my $warnings = warnings_of sub {
        $scenarios->start;
        $scenarios->run_for(0.002) while !$has_run;
        eval {
            Heddle::kmeans( [ 1 .. 9 ], k => 2, method => 'lloyd', progress => sub (@) { die "other\n" } );
        } or note $@;
        $error = eval { $scenarios->stop; 'none' } // $@;
    };
    like $warnings, qr/blind/, 'is warned of';
    is $error, "blind\n", 'and reaches stop';
};

each_device 'the trace and the monitor' => sub ($device) {
    my $store = kernel( $device, 'set' );
    my $trace = Heddle::Trace->start;
    $store->launch( { grid => 3, block => [ 2, 4 ] }, [0], 1 );
    $trace->stop;
    my ($launch) = grep { $_->{kind} eq 'launch' } $trace->records;
    is_deeply [ $launch->@{qw(name grid block)}, $trace->dropped ], [ 'set', [ 3, 1, 1 ], [ 2, 4, 1 ], 0 ], 'a launch';
    $trace->write( my $path = folder . '/trace.json' );
    my $json = decode_json(
        do { local ( @ARGV, $/ ) = $path; <> }
    );
    ok scalar( grep { $_->{name} eq 'set' } $json->{traceEvents}->@* ), 'as a file';
    ok $device->monitor->sample->{memory_bytes} > 0,                    'the load';
};

done_testing;
